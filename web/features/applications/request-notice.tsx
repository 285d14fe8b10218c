import type { ReactNode } from 'react';
import type { ApplicationDetail } from '#core/api/applications.ts';
import { Notice } from '#web/ui/notice.tsx';
import { Time } from '#web/ui/time.tsx';
import { useNow } from '#web/ui/use-now.ts';

const PATIENCE_MS = 30_000;

/** What became of a request to run. One that is unanswered shows whoever made it, and so after a reload too. */
export function RequestNotice({
  detail: { run, state },
  askedAt,
}: {
  detail: ApplicationDetail;
  askedAt?: string;
}): ReactNode {
  const now = useNow(5000);
  if (!run || (!run.pending && !askedAt)) return null;
  const asked = (
    <>
      It was asked to reconcile
      {askedAt && (
        <>
          {' '}
          <Time value={askedAt} />
        </>
      )}
      .
    </>
  );
  if (run.refusal) {
    // A paused controller may mark a request as handled without running.
    return (
      askedAt && (
        <Notice title="Paused since.">{asked} If it had not run by then, it waits for the resume.</Notice>
      )
    );
  }
  if (!run.pending) {
    return (
      <Notice tone={state === 'healthy' ? 'good' : 'neutral'} title="Its controller took up the request.">
        {asked}
      </Notice>
    );
  }
  const isLate = !!askedAt && now - Date.parse(askedAt) > PATIENCE_MS;
  return (
    <Notice tone={isLate ? 'warn' : 'neutral'} title="Waiting for its controller.">
      {asked}{' '}
      {isLate && 'There is no answer yet: the run is a long one, or the controller is busy or not running.'}
    </Notice>
  );
}
