import type { ReactNode } from 'react';
import { Link } from 'react-router';
import styles from './tabs.module.css';

interface TabsProps {
  label: string;
  tabs: { label: string; to: string; current: boolean }[];
}

/** In a row that is wider than the page, this also shows that it goes on. */
function keepCentred(tab: HTMLElement | null): (() => void) | undefined {
  const row = tab?.parentElement;
  if (!tab || !row) return undefined;
  const observer = new ResizeObserver(() =>
    row.scrollTo({ left: tab.offsetLeft - (row.clientWidth - tab.clientWidth) / 2 }),
  );
  observer.observe(row);
  return () => observer.disconnect();
}

/** Links, since each tab has a URL. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link
          key={tab.to}
          ref={tab.current ? keepCentred : undefined}
          to={tab.to}
          aria-current={tab.current ? 'page' : undefined}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
