import type { ReactNode } from 'react';
import type { Unread } from '#core/api/survey.ts';
import { listOf } from '#core/words.ts';
import { Notice } from '#web/ui/notice.tsx';
import styles from './applications.module.css';

const MOST_NAMED = 5;

/** What may hide more applications. */
export function Gaps({ unread }: { unread: Unread[] }): ReactNode {
  if (unread.length === 0) return null;
  const names = unread.map(({ what }) => what);
  return (
    <Notice tone="warn">
      <details className={styles.gaps}>
        <summary>Not read: {listOf(names, MOST_NAMED)}.</summary>
        {unread.map(({ what, message }) => (
          <p key={what}>
            <b>{what}</b>: {message}
          </p>
        ))}
      </details>
    </Notice>
  );
}

export function Outdated({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Notice tone="warn" title="This may be out of date.">
        {error.message}
      </Notice>
    )
  );
}
