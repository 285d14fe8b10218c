import { type ReactNode, useMemo } from 'react';
import type { Change } from '#core/api/edit.ts';
import { diffLines } from '#core/draft/change-text.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import styles from './value-diff.module.css';

export function ValueDiff({ before, after }: Pick<Change, 'before' | 'after'>): ReactNode {
  const lines = useMemo(() => diffLines({ before, after }), [before, after]);
  if ((before ?? HIDDEN) === HIDDEN && (after ?? HIDDEN) === HIDDEN && before !== null && after !== null) {
    const verb = before === undefined ? 'Added' : after === undefined ? 'Removed' : 'Changed';
    return <p className={styles.muted}>{verb}. The value stays hidden.</p>;
  }
  return (
    <pre className={styles.diff}>
      {lines.map(({ sign, text }, index) => (
        <span key={index} data-sign={sign}>
          <b>{sign} </b>
          {text}
        </span>
      ))}
    </pre>
  );
}
