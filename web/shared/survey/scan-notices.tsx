import type { ReactNode } from 'react';
import { countOf } from '#core/words.ts';
import type { Scan } from '#web/api/survey.ts';
import { Notice } from '#web/ui/notice.tsx';
import { UnreadNotice } from '#web/ui/unread-notice.tsx';

/** Says why the result may be incomplete or out of date. */
export function ScanNotices({ scan: { state, error, survey, outdated } }: { scan: Scan }): ReactNode {
  const stopped = state === 'cancelled' || state === 'failed';
  return (
    <>
      {stopped && (
        <Notice tone={error ? 'bad' : 'warn'} title={error ? 'The scan failed.' : 'The scan was cancelled.'}>
          {error?.message}{' '}
          {survey.finishedAt
            ? 'This is the result of the one before.'
            : `This is what it found in ${countOf(survey.kindsDone, 'kind')}, so there may be more.`}
        </Notice>
      )}
      {(stopped ? outdated.length > 0 : state === 'done' && outdated.includes(undefined)) && (
        <Notice tone="warn" title="This is out of date.">
          You have written to the cluster since the scan. Rescan to see the effect.
        </Notice>
      )}
      <UnreadNotice unread={survey.unread} />
    </>
  );
}
