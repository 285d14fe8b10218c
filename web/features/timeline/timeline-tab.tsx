import { History } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import type { Timeline, TimelineEntry } from '#core/api/timeline.ts';
import { openDraft } from '#core/draft/draft.ts';
import { splitStatus } from '#core/draft/status-text.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { withOwnEdits } from '#core/timeline/shown/own-edits.ts';
import { countOf } from '#core/words.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { reviewUndo } from '#web/shared/editing/review-revert.ts';
import { EditActions } from '#web/shared/editing/edit-actions.tsx';
import { useTimeline } from '#web/shared/timeline/use-timeline.ts';
import { Notice } from '#web/ui/notice.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Changes } from './changes.tsx';
import { CompareLink, RevertButton, RollBackButton } from './entry-actions.tsx';
import { TimelineNotices } from './notices.tsx';
import styles from './timeline.module.css';
import { useOwnEdits } from './use-own-edits.ts';

interface Props {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}

/** This browser's edits can be undone even then. */
const NOT_READ: Pick<Timeline, 'entries' | 'gaps' | 'recording'> = {
  entries: [],
  gaps: [],
  recording: false,
};

function usePausedSince(context: string, objectRef: ObjectRef): string[] {
  const switches = useReconcilers(context, objectRef).data?.switches;
  return useMemo(
    () => switches?.filter(isInForce).flatMap(({ pause }) => pause?.since ?? []) ?? [],
    [switches],
  );
}

export function TimelineTab({ context, objectRef, view }: Props): ReactNode {
  const [search] = useSearchParams();
  const { data, error, refetch, readOlder } = useTimeline({ context, objectRef }, search.get('entry'));
  const stored = useOwnEdits(context, objectRef, view.shape);
  const pausedSince = usePausedSince(context, objectRef);
  const draft = useMemo(() => openDraft(splitStatus(view).manifest), [view]);
  const { entries: read, gaps, recording } = data ?? NOT_READ;
  const { own, unreadable } = stored.data ?? {};
  const { entries, edits } = useMemo(
    () => withOwnEdits(read, own ?? [], objectRef, data?.more),
    [read, own, objectRef, data?.more],
  );

  if (stored.isPending || (!data && !error)) return <LoadingState label="Reading the timeline…" />;
  if (!data && error && entries.length === 0) return <FailureState error={error} onRetry={refetch} />;

  function actionsOf(entry: TimelineEntry): ReactNode {
    const edit = edits.get(entry.id);
    const isOfThisObject = entry.uid === view.uid;
    return (
      <>
        {isOfThisObject && read.includes(entry) && <CompareLink context={context} entry={entry} />}
        <RollBackButton context={context} entry={entry} />
        {edit ? (
          <EditActions
            {...{ context, objectRef, edit, draft }}
            fields={entry.changes.map(({ pointer }) => pointer)}
            onUndo={() => reviewUndo(context, objectRef, edit)}
          />
        ) : (
          isOfThisObject && <RevertButton context={context} entry={entry} />
        )}
      </>
    );
  }

  return (
    <div className={styles.scroll}>
      <TimelineNotices timeline={data} error={error} />
      {data?.warnings.length === 0 && !recording && (
        <Notice tone="warn">Changes to this object are not being recorded.</Notice>
      )}
      {stored.error && (
        <Notice tone="warn" title="This browser’s own edits could not be read.">
          {stored.error.message}
        </Notice>
      )}
      {!!unreadable && (
        <Notice>This version of Kadastre cannot read {countOf(unreadable, 'edit')} in this browser.</Notice>
      )}
      <Changes {...{ entries, gaps, recording, pausedSince, readOlder, actionsOf }} />
      {entries.length === 0 && (
        <EmptyState icon={History} title="No change is known">
          {recording && 'Kadastre is recording this object. Its changes appear here as they happen.'}
        </EmptyState>
      )}
      {data?.pending && <output className={styles.muted}>Reading Git’s log…</output>}
    </div>
  );
}
