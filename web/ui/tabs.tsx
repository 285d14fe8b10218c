import type { ReactNode } from 'react';
import { Link } from 'react-router';
import styles from './tabs.module.css';

interface TabsProps {
  label: string;
  tabs: { label: string; to: string; current: boolean }[];
}

/** In a row that is wider than the page, this also shows that it goes on. */
function centre(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo({
    left: tab.offsetLeft - (tab.parentElement.clientWidth - tab.clientWidth) / 2,
  });
}

/** Links, since each tab has a URL. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link
          key={tab.to}
          ref={tab.current ? centre : undefined}
          to={tab.to}
          aria-current={tab.current ? 'page' : undefined}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
