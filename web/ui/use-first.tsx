import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import styles from './use-first.module.css';

const STEP = 50;

/** The first items, and a button for more: a neglected cluster has thousands. */
export function useFirst<Item>(items: Item[], noun: string, first = STEP): [shown: Item[], more: ReactNode] {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  return [
    items.slice(0, limit),
    left > 0 && (
      <Button key={noun} size="small" className={styles.more} onClick={() => setLimit(limit + STEP)}>
        Show more {noun} ({left.toLocaleString('en')} left)
      </Button>
    ),
  ];
}
