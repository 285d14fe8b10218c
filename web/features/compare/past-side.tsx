import { History } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { shortPath } from '#core/fields/path.ts';
import { writerName } from '#core/timeline/shown/words.ts';
import { listOf } from '#core/words.ts';
import { useTimeline } from '#web/shared/timeline/use-timeline.ts';
import { Select } from '#web/ui/select.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './compare.module.css';
import { Differences, type SideProps } from './differences.tsx';

const MOST_OFFERED = 200;
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

function labelOf(entry: TimelineEntry): string {
  const paths = entry.changes.map(({ path }) => shortPath(path));
  return [`Before ${clock.format(Date.parse(entry.time))}`, writerName(entry), listOf(paths, 1)]
    .filter(Boolean)
    .join(' · ');
}

export function PastSide(props: SideProps): ReactNode {
  const { context, objectRef, counterpart, choose } = props;
  const { data: timeline, error, refetch } = useTimeline({ context, objectRef }, counterpart.entry);
  const chosen = counterpart.entry;
  const offered = (timeline?.entries ?? [])
    .filter(({ id, event, changes }) => id === chosen || (event !== 'created' && changes.length > 0))
    .filter(({ id }, index) => id === chosen || index < MOST_OFFERED);
  // The URL names the version, so that the next change does not move it.
  const first = chosen ? undefined : offered[0];
  useEffect(() => first && choose({ with: 'past', entry: first.id }), [first, choose]);

  if (!timeline) return error ? <FailureState error={error} onRetry={refetch} /> : <LoadingState />;
  if (!chosen) {
    return (
      !first && (
        <EmptyState icon={History} title="No earlier version is known">
          Its timeline has no change of a field yet. It may have changed before it was recorded.
        </EmptyState>
      )
    );
  }
  const options = offered.map((entry) => ({ value: entry.id, label: labelOf(entry) }));
  const isKnown = offered.some(({ id }) => id === chosen);
  return (
    <>
      <div className={styles.choices}>
        <Select
          label="Version"
          value={chosen}
          options={isKnown ? options : [{ value: chosen, label: 'Choose a version' }, ...options]}
          onChange={(entry) => choose({ with: 'past', entry })}
        />
      </div>
      <Differences {...props} key={chosen} name="that version" version={timeline.entries[0]?.id} />
    </>
  );
}
