import type { ReactNode } from 'react';
import type { Forecast } from '#core/api/edit.ts';
import type { Casualties, DeletionPreview } from '#core/api/lifecycle.ts';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { UnreadNotice } from '#web/ui/unread-notice.tsx';
import styles from './consequences.module.css';

const CAUSES: Record<Casualties['cause'], string> = {
  owned: 'dependent',
  contained: 'in the namespace',
  defined: 'of this definition',
  pruned: 'pruned by its reconciler',
};

const VERDICTS: Record<Forecast['verdict'], string> = {
  stays: 'It will stay deleted.',
  reverted: 'It will be brought back.',
  blocks: 'Its owner’s next apply will fail.',
  unknown: 'It may be brought back.',
};

export function Consequences({ preview }: { preview: DeletionPreview }): ReactNode {
  const { casualties, unread, warnings, finalizers, forecast } = preview;
  const total = casualties.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      {total === 0 ? (
        <p>
          {unread.length + warnings.length > 0
            ? 'No other object was found to go with it.'
            : 'No other object goes with it.'}{' '}
          This cannot be undone.
        </p>
      ) : (
        <div>
          <p>
            <strong>
              {total === 1 ? '1 other object goes' : `${total.toLocaleString('en')} other objects go`} with
              it.
            </strong>{' '}
            This cannot be undone.
          </p>
          <ul className={styles.casualties}>
            {casualties.map(({ apiVersion, kind, cause, count, examples }) => (
              <li key={`${cause} ${apiVersion} ${kind}`}>
                <span>
                  <strong>{kind}</strong> × {count}
                </span>{' '}
                <span className={styles.quiet}>{CAUSES[cause]}</span>{' '}
                <span className={styles.names}>
                  {examples.map(({ name }) => name).join(', ')}
                  {count > examples.length && ` and ${count - examples.length} more`}
                </span>
              </li>
            ))}
          </ul>
        </div>
      )}
      <Warnings of={warnings} />
      <UnreadNotice unread={unread} title="More may go with it." />
      {finalizers.length > 0 && (
        <p>
          It stays until its finalizers are done: <code>{finalizers.join(', ')}</code>
        </p>
      )}
      <Notice tone={forecast.verdict === 'stays' ? 'neutral' : 'warn'} title={VERDICTS[forecast.verdict]}>
        {forecast.reason}
      </Notice>
    </>
  );
}
