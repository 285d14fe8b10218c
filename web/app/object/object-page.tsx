import { SearchX } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link, useParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { needsAttention } from '#core/health/diagnosis.ts';
import { headlineOf, withRollout } from '#core/object/headline.ts';
import { describeRef } from '#core/object/identity.ts';
import { runsPods } from '#core/object/workload-kinds.ts';
import { useFights } from '#web/api/alerts.ts';
import { listUrl, openUrl, timelineUrl } from '#web/api/links.ts';
import { useObject, useObjectRow } from '#web/api/object.ts';
import { useSummary } from '#web/api/summary.ts';
import { useFallback } from '#web/app/first-found.ts';
import { PageTitle } from '#web/app/page-title.tsx';
import { Fights } from '#web/features/alerts/alerts.tsx';
import { useDraftedView } from '#web/features/manifest/storage/use-drafted-view.ts';
import { ReconcilerLine } from '#web/features/pause/reconciler-line.tsx';
import { SourceLine } from '#web/features/source/source-line.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { HealthBadge } from '#web/ui/health-badge.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { SidePanelLayout } from '#web/ui/side-panel.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { OBJECT_ACTIONS } from './actions.ts';
import { ManifestTab } from './lazy-manifest-tab.tsx';
import { ObjectTabs } from './object-tabs.tsx';

const DeletedTimeline = lazyWhenIdle(
  async () => (await import('#web/features/timeline/deleted-timeline.tsx')).DeletedTimeline,
  <LoadingState />,
);

interface Subject {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}

interface StatusProps extends Subject {
  /** Another badge says what is wrong. */
  muted?: boolean;
  /** It may be worse than its own status says. */
  doubted?: boolean;
}

function StatusBadge({ context, objectRef, view, muted, doubted }: StatusProps): ReactNode {
  const { columns, rows, state } = useObjectRow(context, objectRef);
  const isFoughtOver = useFights(context, view.uid).length > 0;
  if (view.deletingSince) return <Badge tone="warn">Terminating</Badge>;
  const headline = headlineOf(
    columns.map(({ name }) => name),
    rows[0]?.cells ?? [],
  );
  if (!headline) return null;
  const { text, tone } = withRollout(headline, view.rollout);
  const isColoured = state === 'live' && !muted && !((doubted || isFoughtOver) && tone === 'good');
  return <Badge tone={isColoured ? tone : 'neutral'}>{text}</Badge>;
}

/** A workload's own counts can be full while its Pods fail, so they are green only once its Pods are known to be well. */
function WorkloadStatus(subject: Subject): ReactNode {
  const { context, objectRef, view } = subject;
  const { data, error } = useSummary(context, objectRef, view, { rarely: true });
  const trouble = !error && needsAttention(data?.health) && data?.health;
  return (
    <>
      {trouble && (
        <Link to={openUrl(context, objectRef)}>
          <HealthBadge health={trouble} />
        </Link>
      )}
      <StatusBadge {...subject} muted={!!trouble} doubted={!data || !!error || !!data.pods.problem} />
    </>
  );
}

function Missing({ list, ...named }: Omit<Subject, 'view'> & { list: string }): ReactNode {
  const { context, objectRef } = named;
  const isTimeline = useParams().tab === 'timeline';
  const notFound = (
    <EmptyState
      icon={SearchX}
      title={`${context} has no ${describeRef(objectRef)}`}
      action={
        <Button asChild>
          <Link to={list}>Back to the list</Link>
        </Button>
      }
    >
      It may have been deleted. If it is created, it opens here.{' '}
      {isTimeline ? (
        'No change of it was recorded.'
      ) : (
        <Link to={timelineUrl(context, objectRef)}>See its timeline</Link>
      )}
    </EmptyState>
  );
  return isTimeline ? <DeletedTimeline {...named} otherwise={notFound} /> : notFound;
}

export function ObjectPage({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const { data, error, unwatched, refetch } = useObject(context, objectRef);
  const drafted = useDraftedView(context, objectRef, !data && !!error);
  const view = data ?? drafted;
  const gone = isFailure(error, 'not-found');
  const subject = view && { context, objectRef, view };
  const present = !gone && subject;
  const list = listUrl(context, objectRef, objectRef.namespace);
  const Status = runsPods(objectRef) ? WorkloadStatus : StatusBadge;
  useEffect(() => ManifestTab.prefetch(), []);
  if (useFallback(gone && !data)) return null;

  return (
    <SidePanelLayout>
      <PageTitle parts={[objectRef.name, objectRef.kind, context]} />
      <PageHeader
        title={objectRef.name}
        details={
          <>
            <Link to={list}>{objectRef.kind}</Link>
            {present && <Status {...present} />}
            {gone && view && <Badge tone="bad">Deleted</Badge>}
          </>
        }
        actions={present && OBJECT_ACTIONS.map((action) => <action.Button key={action.id} {...present} />)}
      >
        {present && <ReconcilerLine {...present} />}
        {present && <SourceLine {...present} />}
      </PageHeader>
      {present && <Fights {...present} />}
      {subject ? (
        <ObjectTabs {...subject} error={error ?? unwatched ?? null} />
      ) : gone ? (
        <Missing {...{ context, objectRef, list }} />
      ) : error ? (
        <FailureState error={error} onRetry={refetch} clusterWide={!objectRef.namespace} />
      ) : (
        <LoadingState />
      )}
    </SidePanelLayout>
  );
}
