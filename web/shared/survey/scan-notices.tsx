import type { ReactNode } from 'react';
import type { Unread } from '#core/api/survey.ts';
import type { Scan } from '#web/api/survey.ts';
import { Notice } from '#web/ui/notice.tsx';
import styles from './scan.module.css';
import { countOf, listOf } from '#core/words.ts';

const MOST_NAMED = 4;

/** Says why the result may be incomplete or out of date. */
export function ScanNotices({ scan: { state, error, survey, outdated } }: { scan: Scan }): ReactNode {
  const stopped = state === 'cancelled' || state === 'failed';
  return (
    <>
      {stopped && (
        <Notice tone={error ? 'bad' : 'warn'} title={error ? 'The scan failed.' : 'The scan was cancelled.'}>
          {error?.message}{' '}
          {survey.finishedAt
            ? 'This is the result of the one before.'
            : `This is what it found in ${countOf(survey.kindsDone, 'kind')}, so there may be more.`}
        </Notice>
      )}
      {(stopped ? outdated.length > 0 : state === 'done' && outdated.includes(undefined)) && (
        <Notice tone="warn" title="This is out of date.">
          You have written to the cluster since the scan. Rescan to see the effect.
        </Notice>
      )}
      {survey.unread.length > 0 && <UnreadNotice unread={survey.unread} />}
    </>
  );
}

export function UnreadNotice({ unread }: { unread: Unread[] }): ReactNode {
  const names = unread.map(({ what }) => what);
  return (
    <Notice tone="warn">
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
