import { type ComponentProps, type ComponentType, type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { isBundle, isInCluster } from '#core/applications/kinds.ts';
import { shortRevision } from '#core/source/url.ts';
import { objectUrl, pageUrl } from '#web/api/links.ts';
import { useObject } from '#web/api/object.ts';
import { useLastError } from '#web/api/use-last-error.ts';
import { Button } from '#web/ui/button.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { SidePanelLayout } from '#web/ui/side-panel.tsx';
import { FailureState, LoadingState } from '#web/ui/state.tsx';
import styles from './applications.module.css';
import { ApplicationBadges } from './badges.tsx';
import { Members } from './members.tsx';
import { Outdated } from './outdated.tsx';
import { type Subject, useApplication } from './queries.ts';
import { ReconcileButton, type Review } from './reconcile-button.tsx';
import { RequestNotice } from './request-notice.tsx';

type Control = ComponentType<{ context: string; objectRef: ObjectRef }>;

/** The controls are those of the object page, which belong to another feature. */
interface Props extends Subject {
  PauseButton: Control;
  ReconcilerLine: Control;
  Review: Review;
}

/** Reads the page and its controls again whenever the object changes, as when someone suspends it with kubectl. */
function Follow({ context, objectRef }: ComponentProps<Control>): null {
  useObject(context, objectRef);
  return null;
}

export function ApplicationPage({ PauseButton, ReconcilerLine, Review, ...subject }: Props): ReactNode {
  const { context, application } = subject;
  const query = useApplication(subject);
  const error = useLastError(query);
  const detail = isFailure(error, 'not-found') ? undefined : query.data;
  const [askedAt, setAskedAt] = useState<string>();
  const object = detail && isInCluster(application) && { context, objectRef: application };
  return (
    <SidePanelLayout>
      <PageHeader
        title={application.name}
        details={
          <>
            <Link to={pageUrl(context, 'applications', application.namespace)}>{application.kind}</Link>
            {detail && <ApplicationBadges application={detail} isStale={!!error} />}
          </>
        }
        actions={
          <>
            {detail?.run && (
              <ReconcileButton {...subject} run={detail.run} Review={Review} onAsked={setAskedAt} />
            )}
            {object && <PauseButton {...object} />}
            {object && (
              <Button asChild>
                <Link to={objectUrl(context, application)}>Manifest</Link>
              </Button>
            )}
            {isBundle(application) && (
              <Button asChild>
                <Link to={pageUrl(context, 'bundles', application.namespace)}>Manage bundles</Link>
              </Button>
            )}
          </>
        }
      >
        {detail?.source && (
          <p className={styles.source}>
            From <b>{detail.source}</b>
            {detail.revision && <span title={detail.revision}> · {shortRevision(detail.revision)}</span>}
          </p>
        )}
        {object && <ReconcilerLine {...object} />}
        {object && <Follow {...object} />}
      </PageHeader>
      {detail ? (
        <div className={styles.page}>
          <Outdated error={error} />
          {!error && <RequestNotice detail={detail} askedAt={askedAt} />}
          <Members context={context} detail={detail} isStale={!!error} />
        </div>
      ) : error ? (
        <FailureState error={error} onRetry={query.refetch} />
      ) : (
        <LoadingState />
      )}
    </SidePanelLayout>
  );
}
