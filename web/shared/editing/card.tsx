import type { ReactNode } from 'react';
import { describePath, type FieldPath, shortPath } from '#core/fields/path.ts';
import { Tooltip } from '#web/ui/tooltip.tsx';
import styles from './card.module.css';

interface Props {
  path: FieldPath;
  /** Absent where there is no editor to go to. */
  onGoTo?: (path: FieldPath) => void;
  children: ReactNode;
}

/** What the review has to say about one field. */
export function Card({ path, onGoTo, children }: Props): ReactNode {
  return (
    <article className={styles.card} aria-label={describePath(path)}>
      <Tooltip content={describePath(path)}>
        {onGoTo ? (
          <button type="button" className={styles.path} onClick={() => onGoTo(path)}>
            {shortPath(path)}
          </button>
        ) : (
          <span className={styles.path}>{shortPath(path)}</span>
        )}
      </Tooltip>
      {children}
    </article>
  );
}
