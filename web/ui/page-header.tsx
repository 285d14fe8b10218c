import type { ReactNode } from 'react';
import styles from './page-header.module.css';

interface PageHeaderProps {
  title: string;
  /** Beside the title. */
  details?: ReactNode;
  actions?: ReactNode;
  /** Under the title. */
  children?: ReactNode;
}

export function PageHeader({ title, details, actions, children }: PageHeaderProps): ReactNode {
  return (
    <div className={styles.header}>
      <div className={styles.row}>
        <h1 title={title}>{title}</h1>
        <div className={styles.details}>{details}</div>
        <div className={styles.actions}>{actions}</div>
      </div>
      {children}
    </div>
  );
}
