import type { ReactNode } from 'react';
import { Link } from 'react-router';
import styles from './tabs.module.css';

interface TabsProps {
  label: string;
  tabs: { label: string; to: string; current: boolean }[];
}

/** Links, since each tab has a URL. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.to} to={tab.to} aria-current={tab.current ? 'page' : undefined}>
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
