import type { ReactNode } from 'react';
import styles from './long-name.module.css';

const WHOLE_UP_TO = 16;
const KEPT_END = 10;

/** A name on one line. Short of room it loses its middle, since long names tend to differ at their ends. */
export function LongName({ children: name, title = name }: { children: string; title?: string }): ReactNode {
  const letters = Array.from(name);
  const cut = letters.length > WHOLE_UP_TO ? letters.length - KEPT_END : letters.length;
  return (
    <bdi className={styles.name} title={title}>
      <span className={styles.start}>{letters.slice(0, cut).join('')}</span>
      <span className={styles.end}>{letters.slice(cut).join('')}</span>
    </bdi>
  );
}
