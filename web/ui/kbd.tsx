import type { ReactNode } from 'react';
import styles from './kbd.module.css';

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl ';

/** A key. `mod` puts ⌘ or Ctrl before it. */
export function Kbd({ mod, children }: { mod?: boolean; children: ReactNode }): ReactNode {
  return (
    <kbd className={styles.kbd}>
      {mod && MODIFIER}
      {children}
    </kbd>
  );
}
