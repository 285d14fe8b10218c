import { SearchX } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link, useParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { describeRef } from '#core/object/identity.ts';
import { listUrl, objectUrl } from '#web/api/links.ts';
import { useObject } from '#web/api/object.ts';
import { DeleteButton } from '#web/features/delete/delete-button.tsx';
import { EventsTab } from '#web/features/events/events-tab.tsx';
import { useDraftedView } from '#web/features/manifest/storage/use-drafted-view.ts';
import { PauseButton } from '#web/features/pause/pause-button.tsx';
import { PauseThenApply } from '#web/features/pause/pause-then-apply.tsx';
import { ReconcilerLine } from '#web/features/pause/reconciler-line.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { SidePanelLayout } from '#web/ui/side-panel.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { Tabs } from '#web/ui/tabs.tsx';
import { Time } from '#web/ui/time.tsx';
import { ManifestTab } from './lazy-manifest-tab.tsx';
import { GoneVersions, OwnersTab } from './lazy-owners.tsx';
import styles from './object-page.module.css';
import { PageTitle } from './page-title.tsx';
import { StatusBadge } from './status-badge.tsx';
import { useLastError } from './use-last-error.ts';

interface Subject {
  context: string;
  objectRef: ObjectRef;
}

/** The tabs after Manifest. Unlike it, they hold nothing typed, so they are mounted only while shown. */
const TABS = [
  { id: 'owners', label: 'Owners', Content: OwnersTab },
  { id: 'events', label: 'Events', Content: EventsTab },
];

export function ObjectPage({ context, objectRef }: Subject): ReactNode {
  const query = useObject(context, objectRef);
  const { refetch } = query;
  const error = useLastError(query);
  const drafted = useDraftedView(context, objectRef, !query.data && !!error);
  const view = query.data ?? drafted;
  const gone = isFailure(error, 'not-found');
  const subject = view && { context, objectRef, view };
  const present = !gone && subject;
  const list = listUrl(context, objectRef, objectRef.namespace);
  useEffect(() => ManifestTab.prefetch(), []);

  return (
    <SidePanelLayout>
      <PageTitle parts={[objectRef.name, objectRef.kind, context]} />
      <PageHeader
        title={objectRef.name}
        details={
          <>
            <Link to={list}>{objectRef.kind}</Link>
            {present && <StatusBadge {...present} />}
            {gone && view && <Badge tone="bad">Deleted</Badge>}
          </>
        }
        actions={
          present && (
            <>
              <PauseButton {...present} />
              <DeleteButton {...present} />
            </>
          )
        }
      >
        {present && <ReconcilerLine {...present} />}
      </PageHeader>
      {subject ? (
        <ObjectTabs {...subject} error={error} />
      ) : gone ? (
        <EmptyState
          icon={SearchX}
          title={`${context} has no ${describeRef(objectRef)}`}
          action={
            <Button asChild>
              <Link to={list}>Back to the list</Link>
            </Button>
          }
        >
          It may have been deleted. If it is created, it opens here.
        </EmptyState>
      ) : error ? (
        <FailureState error={error} onRetry={refetch} />
      ) : (
        <LoadingState />
      )}
    </SidePanelLayout>
  );
}

function ObjectTabs({ error, ...subject }: Subject & { view: ObjectView; error: Error | null }): ReactNode {
  const { tab } = useParams();
  const shown = TABS.find(({ id }) => id === tab);
  const urlOf = (id?: string): string => objectUrl(subject.context, subject.objectRef, id);
  return (
    <>
      <Tabs
        label="Views of the object"
        tabs={[
          { label: 'Manifest', to: urlOf(), current: !shown },
          ...TABS.map(({ id, label }) => ({ label, to: urlOf(id), current: id === tab })),
        ]}
      />
      <ObjectNotice view={subject.view} error={error} />
      {!error && <GoneVersions {...subject} />}
      <div className={styles.tab} hidden={!!shown}>
        <ManifestTab {...subject} PauseOffer={PauseThenApply} />
      </div>
      {shown && (
        <div className={styles.tab}>
          <shown.Content {...subject} />
        </div>
      )}
    </>
  );
}

function ObjectNotice({ view, error }: { view: ObjectView; error: Error | null }): ReactNode {
  if (isFailure(error, 'not-found')) {
    return (
      <Notice banner tone="bad" title="This object was deleted.">
        Its last manifest stays here, with anything you typed.
      </Notice>
    );
  }
  if (error)
    return (
      <Notice banner tone="warn" title="This may be out of date.">
        {error.message}
      </Notice>
    );
  return (
    view.deletingSince && (
      <Notice banner tone="warn" title="This object is being deleted.">
        It goes once its grace period is over and its finalizers are done. Due:{' '}
        <Time value={view.deletingSince} />.
      </Notice>
    )
  );
}
