import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { applicationUrl } from '#web/api/links.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './applications.module.css';
import { ApplicationBadges } from './badges.tsx';
import { Members } from './members.tsx';
import { Outdated } from './outdated.tsx';
import { useApplication } from './queries.ts';

export function MembersTab({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const query = useApplication({
    context,
    application: { ...objectRef, namespace: objectRef.namespace ?? '' },
  });
  const error = useLastError(query);
  if (!query.data) return error ? <FailureState error={error} onRetry={query.refetch} /> : <LoadingState />;
  return (
    <div className={styles.page}>
      <div className={styles.bar}>
        <ApplicationBadges application={query.data} isStale={!!error} />
        <Link to={applicationUrl(context, objectRef)}>Open the application</Link>
      </div>
      <Outdated error={error} />
      <Members context={context} detail={query.data} isStale={!!error} />
    </div>
  );
}
