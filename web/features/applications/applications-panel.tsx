import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pageUrl } from '#web/api/links.ts';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { UnreadNotice } from '#web/ui/unread-notice.tsx';
import styles from './applications.module.css';
import { Outdated } from './outdated.tsx';
import { type Scope, useApplications } from './queries.ts';
import { ApplicationRows } from './rows.tsx';

const MOST = 6;

/** The worst few, for the Overview, which gives them a heading. */
export function ApplicationsPanel({ context, namespace }: Scope): ReactNode {
  const { data, isCounting, error } = useApplications({ context, namespace });
  if (!data)
    return error ? (
      <Notice tone="warn" title="Not read.">
        {error.message}
      </Notice>
    ) : (
      <LoadingState />
    );
  const { applications, unread } = data;
  return (
    <div className={styles.stack}>
      <Outdated error={error} />
      {applications.length > 0 ? (
        <ApplicationRows
          brief
          context={context}
          namespace={namespace}
          applications={applications.slice(0, MOST)}
          isCounting={isCounting}
          isStale={!!error}
        />
      ) : (
        <p className={styles.quiet}>
          {unread.length > 0 ? 'None among what could be read.' : 'No applications.'}
        </p>
      )}
      {applications.length > MOST && (
        <Link to={pageUrl(context, 'applications', namespace)}>All {applications.length} applications</Link>
      )}
      <UnreadNotice unread={unread} />
    </div>
  );
}
