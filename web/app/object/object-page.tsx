import { SearchX } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { type Headline, headlineOf, withRollout } from '#core/object/headline.ts';
import { describeRef } from '#core/object/identity.ts';
import { listUrl, openUrl } from '#web/api/links.ts';
import { useObject, useObjectRow } from '#web/api/object.ts';
import { PageTitle } from '#web/app/page-title.tsx';
import { useDraftedView } from '#web/features/manifest/storage/use-drafted-view.ts';
import { ReconcilerLine } from '#web/features/pause/reconciler-line.tsx';
import { SourceLine } from '#web/features/source/source-line.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { HealthBadge } from '#web/ui/health-badge.tsx';
import { PageHeader } from '#web/ui/page-header.tsx';
import { SidePanelLayout } from '#web/ui/side-panel.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { OBJECT_ACTIONS } from './actions.ts';
import { ManifestTab } from './lazy-manifest-tab.tsx';
import { ObjectTabs } from './object-tabs.tsx';

function StatusBadge({
  context,
  objectRef,
  view,
}: {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}): ReactNode {
  const { columns, rows, state } = useObjectRow(context, objectRef);
  const live = state === 'live';
  const health = live ? rows[0]?.health : undefined;
  const printed = headlineOf(
    columns.map(({ name }) => name),
    rows[0]?.cells ?? [],
  );
  const headline: Headline | undefined = view.deletingSince
    ? { text: 'Terminating', tone: 'warn' }
    : printed && withRollout(printed, view.rollout);
  // Old Pods count as ready, so a count must not be green beside a failure.
  const coloured = (live || !!view.deletingSince) && !health;
  return (
    <>
      {health && (
        <Link to={openUrl(context, objectRef)}>
          <HealthBadge health={health} />
        </Link>
      )}
      {headline && headline.text !== health?.label && (
        <Badge tone={coloured ? headline.tone : 'neutral'}>{headline.text}</Badge>
      )}
    </>
  );
}

export function ObjectPage({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const { data, error, unwatched, refetch } = useObject(context, objectRef);
  const drafted = useDraftedView(context, objectRef, !data && !!error);
  const view = data ?? drafted;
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
        actions={present && OBJECT_ACTIONS.map((action) => <action.Button key={action.id} {...present} />)}
      >
        {present && <ReconcilerLine {...present} />}
        {present && <SourceLine {...present} />}
      </PageHeader>
      {subject ? (
        <ObjectTabs {...subject} error={error ?? unwatched ?? null} />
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
