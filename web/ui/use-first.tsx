import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import styles from './use-first.module.css';

/** The first items, and a button for more: a neglected cluster has thousands. */
export function useFirst<Item>(items: Item[], noun: string, step = 50): [shown: Item[], more: ReactNode] {
  const [limit, setLimit] = useState(step);
  const left = items.length - limit;
  return [
    items.slice(0, limit),
    left > 0 && (
      <Button key={noun} size="small" className={styles.more} onClick={() => setLimit(limit + step)}>
        Show more {noun} ({left.toLocaleString('en')} left)
      </Button>
    ),
  ];
}
