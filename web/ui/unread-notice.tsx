import type { ReactNode } from 'react';
import { listOf } from '#core/words.ts';
import { Notice } from './notice.tsx';
import styles from './unread-notice.module.css';

const MOST_NAMED = 4;

interface Props {
  unread: { what: string; message: string; forbidden?: boolean }[];
  title?: string;
}

/** What was not looked at, so that an empty result is not taken for calm. */
export function UnreadNotice({ unread, title }: Props): ReactNode {
  if (unread.length === 0) return null;
  const names = unread.map(({ what }) => what);
  return (
    <Notice tone="warn" title={title}>
      <details className={styles.unread}>
        <summary>
          <strong>Could not read</strong> {listOf(names, MOST_NAMED)}.
          {unread.every(({ forbidden }) => forbidden) && ' You do not have access.'}
        </summary>
        <ul>
          {unread.map(({ what, message }, index) => (
            <li key={index}>
              <strong>{what}</strong> {message}
            </li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}
