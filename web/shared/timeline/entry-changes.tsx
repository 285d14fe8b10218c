import { type ReactNode, useMemo } from 'react';
import type { FieldChange } from '#core/api/timeline.ts';
import { changeLines } from '#core/draft/change-lines.ts';
import { useFirst } from '#web/ui/use-first.tsx';
import { LineDiff } from '#web/ui/value-diff.tsx';
import styles from './timeline.module.css';

const FIRST_LINES = 12;

/** The fields that an entry changed, each with both values. */
export function EntryChanges({ changes }: { changes: FieldChange[] }): ReactNode {
  const lines = useMemo(() => changes.flatMap(changeLines), [changes]);
  const [shown, more] = useFirst(lines, 'lines', FIRST_LINES);
  return (
    lines.length > 0 && (
      <div className={styles.changes}>
        <LineDiff lines={shown} />
        {more}
      </div>
    )
  );
}
