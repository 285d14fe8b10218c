import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { useTimeline } from '#web/shared/timeline/use-timeline.ts';
import { Notice } from '#web/ui/notice.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import { Changes } from './changes.tsx';
import { TimelineNotices } from './notices.tsx';
import styles from './timeline.module.css';

interface Props {
  context: string;
  objectRef: ObjectRef;
  /** For an object of which nothing was recorded. */
  otherwise: ReactNode;
}

/** What was recorded of an object that is gone. */
export function DeletedTimeline({ context, objectRef, otherwise }: Props): ReactNode {
  const [search] = useSearchParams();
  const { data, error, refetch, readOlder } = useTimeline({ context, objectRef }, search.get('entry'));
  if (isFailure(error, 'not-found')) return otherwise;
  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  const { entries, gaps, recording } = data;
  return (
    <>
      <Notice banner tone="bad" title="This object was deleted.">
        These changes were recorded.
      </Notice>
      <div className={styles.scroll}>
        <TimelineNotices timeline={data} error={error} />
        <Changes {...{ entries, gaps, recording, readOlder }} actionsOf={() => null} />
      </div>
    </>
  );
}
