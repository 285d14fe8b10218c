import { type ReactNode, useMemo } from 'react';
import type { Change } from '#core/api/edit.ts';
import { type DiffLine, diffLines, type Piece, piecesOf } from '#core/draft/change-text.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import styles from './value-diff.module.css';

/** A line, with the words that changed picked out. */
export function MarkedLine({ pieces = [] }: { pieces?: Piece[] }): ReactNode {
  return pieces.map(({ text, changed }, index) =>
    changed ? (
      <mark key={index} className={styles.word}>
        {text}
      </mark>
    ) : (
      text
    ),
  );
}

export function ValueDiff({ before, after }: Pick<Change, 'before' | 'after'>): ReactNode {
  const lines = useMemo(() => diffLines({ before, after }), [before, after]);
  if ((before ?? HIDDEN) === HIDDEN && (after ?? HIDDEN) === HIDDEN && before !== null && after !== null) {
    const verb = before === undefined ? 'Added' : after === undefined ? 'Removed' : 'Changed';
    return <p className={styles.muted}>{verb}. The value stays hidden.</p>;
  }
  return <LineDiff lines={lines} />;
}

export function LineDiff({ lines }: { lines: DiffLine[] }): ReactNode {
  const pieces = useMemo(() => piecesOf(lines), [lines]);
  return (
    <pre className={styles.diff}>
      {lines.map(({ sign }, index) => (
        <span key={index} data-sign={sign}>
          <b>{sign} </b>
          <MarkedLine pieces={pieces[index]} />
        </span>
      ))}
    </pre>
  );
}
