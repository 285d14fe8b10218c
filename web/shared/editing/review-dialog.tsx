import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useId, useMemo } from 'react';
import { Failure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { type DraftStart, isDirty } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { describeRef } from '#core/object/identity.ts';
import { describePause } from '#core/pause/words.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { call } from '#web/api/call.ts';
import { useObject } from '#web/api/object.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { isWriting } from '#web/shared/rights/use-write.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import type { ReviewRequest } from './open-review.tsx';
import styles from './review-panel.module.css';
import { ReviewPanel } from './review-panel.tsx';
import { useEditing } from './use-editing.ts';
import { WrittenPanel } from './written-panel.tsx';

interface Props {
  request: ReviewRequest;
  onClose: () => void;
}

type Start = DraftStart & { base: ObjectView; warnings?: string[] };

async function startOf(request: ReviewRequest): Promise<Start> {
  const base = splitStatus(await call(request.context, 'GET /object', { query: request.objectRef })).manifest;
  if ('change' in request) return { base, text: base.yaml, change: request.change };
  const rewritten = await request.rewrite(base);
  if (rewritten.text === base.yaml) throw new Failure('invalid', 'This would change nothing.');
  return { ...rewritten, base: { ...base, ...rewritten.base } };
}

export function ReviewDialog({ request, onClose }: Props): ReactNode {
  const id = useId();
  const { data: start, error } = useQuery({
    queryKey: ['review-start', id],
    queryFn: () => startOf(request),
    staleTime: Infinity,
    gcTime: 0,
  });
  const title = `${request.title}: ${describeRef(request.objectRef)}`;
  const refresh = error && request.refresh;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {refresh && (
        <Button
          variant="primary"
          onClick={() => {
            refresh.run();
            onClose();
          }}
        >
          {refresh.label}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      bare={!!start}
      title={title}
      actions={!start && actions}
      // The outcome of a write is shown here, so Escape waits for it.
      onClose={() => isWriting(id) || onClose()}
    >
      {start ? (
        <>
          <p className={styles.subject}>{title}</p>
          <Pauses {...request} />
          <div className={styles.sheet}>
            <Steps id={id} request={request} start={start} onClose={onClose} />
          </div>
        </>
      ) : error ? (
        <Notice tone="bad">{error.message}</Notice>
      ) : (
        <LoadingState label={`Checking with ${request.context}…`} />
      )}
    </Dialog>
  );
}

/** The dialog may be far from the object's page, and a pause made here outlasts an undo. */
function Pauses({ context, objectRef }: ReviewRequest): ReactNode {
  return useReconcilers(context, objectRef).data?.switches.map(
    (view) =>
      view.pause &&
      isInForce(view) && (
        <p key={view.id} className={styles.paused}>
          {describePause(view, view.pause)}.
        </p>
      ),
  );
}

/** The review, then what was written, then perhaps the review of its undo. */
function Steps({
  request: { context, objectRef },
  id,
  start,
  onClose,
}: Props & { id: string; start: Start }): ReactNode {
  const view = useObject(context, objectRef).data ?? start.base;
  const live = useMemo(() => splitStatus(view).manifest, [view]);
  const editing = useEditing(context, objectRef, live, start, id);
  const { draft, dispatch, write } = editing;

  const isOver = !isDirty(draft) && !write.isPending && !write.data;
  useEffect(() => {
    if (isOver) onClose();
  }, [isOver, onClose]);

  if (!isDirty(draft) && write.data) return <WrittenPanel editing={editing} written={write.data} />;
  return (
    <ReviewPanel editing={editing} warnings={draft.restores ? undefined : start.warnings}>
      <Button disabled={write.isPending} onClick={() => dispatch({ type: 'discarded' })}>
        Cancel
      </Button>
    </ReviewPanel>
  );
}
