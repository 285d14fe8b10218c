import { Waypoints } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { listOf } from '#core/words.ts';
import { useRelated } from '#web/api/related.ts';
import { Notice } from '#web/ui/notice.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Graph } from './graph.tsx';
import styles from './related.module.css';

export function RelatedTab({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const { data, error, refetch } = useRelated(context, objectRef);
  if (!data) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  const { related, subject, searched, unread } = data;
  const forbidden = unread.filter((each) => each.forbidden).map(({ what }) => what);
  return (
    <>
      {error && (
        <Notice banner tone="warn" title="This may be out of date.">
          {error.message}
        </Notice>
      )}
      {unread.length > 0 && (
        <Notice banner tone="warn" title="This may not be all.">
          {forbidden.length > 0 && `You may not read ${listOf(forbidden)}.`}
          {unread.map((each) => !each.forbidden && <p key={each.what}>{`${each.what}: ${each.message}`}</p>)}
        </Notice>
      )}
      <section className={styles.sheet} aria-label="Related objects">
        {related.length > 0 || subject.warning ? (
          <Graph context={context} objectRef={objectRef} view={data} />
        ) : (
          <EmptyState icon={Waypoints} title="No related objects found">
            It has no owner, and names no object in a way that Kadastre knows.
          </EmptyState>
        )}
        <p className={styles.scope}>
          {searched.length > 0
            ? `Searched: ${searched.join(', ')}. Objects of other kinds may refer to it too.`
            : 'Objects that refer to it were not searched for.'}
        </p>
      </section>
    </>
  );
}
