import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Spinner } from '#web/ui/spinner.tsx';
import styles from './overview.module.css';

interface PanelProps {
  title: string;
  /** Beside the title. */
  aside?: ReactNode;
  children: ReactNode;
}

/** One section of the Overview. */
export function Panel({ title, aside, children }: PanelProps): ReactNode {
  const id = useId();
  return (
    <section className={styles.panel} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

interface RowProps {
  /** A badge, the object and the like, on one line. */
  head: ReactNode;
  actions?: ReactNode;
  /** The lines below. */
  children?: ReactNode;
}

export function PanelRow({ head, actions, children }: RowProps): ReactNode {
  return (
    <li className={styles.row}>
      <div className={styles.head}>{head}</div>
      <div className={styles.lines}>{children}</div>
      <div className={styles.actions}>{actions}</div>
    </li>
  );
}

interface NoteProps {
  /** Without one, a spinner. */
  icon?: LucideIcon;
  /** Only for an all-clear that rests on having read everything. */
  good?: boolean;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

/** Stands in for a panel's rows. It is as low as one, so that the panels below stay in sight. */
export function PanelNote({ icon: Icon, good, title, action, children }: NoteProps): ReactNode {
  return (
    <div className={styles.note} data-good={good || undefined}>
      {Icon ? <Icon /> : <Spinner />}
      <output>
        <strong>{title}</strong> <span className={styles.quiet}>{children}</span>
      </output>
      {action}
    </div>
  );
}
