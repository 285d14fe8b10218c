import type { ComponentType, ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { ObjectView } from '#core/api/object.ts';
import { isApplication } from '#core/applications/kinds.ts';
import { concernsBootstrap } from '#core/bootstrap/applies.ts';
import type { DraftFormProps } from '#core/draft/draft.ts';
import { runsPods } from '#core/object/workload-kinds.ts';
import { objectUrl } from '#web/api/links.ts';
import { EventsTab } from '#web/features/events/events-tab.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { Tabs } from '#web/ui/tabs.tsx';
import { Time } from '#web/ui/time.tsx';
import { ManifestTab } from './lazy-manifest-tab.tsx';
import styles from './object-tabs.module.css';

const SummaryTab = lazyWhenIdle(
  async () => (await import('#web/features/summary/summary-tab.tsx')).SummaryTab,
  <LoadingState />,
);
const OwnersTab = lazyWhenIdle(
  async () => (await import('#web/features/owners/owners-tab.tsx')).OwnersTab,
  <LoadingState />,
);
const TimelineTab = lazyWhenIdle(
  async () => (await import('#web/features/timeline/timeline-tab.tsx')).TimelineTab,
  <LoadingState />,
);
const MembersTab = lazyWhenIdle(
  async () => (await import('#web/features/applications/members-tab.tsx')).MembersTab,
  <LoadingState />,
);
const GoneVersions = lazyWhenIdle(
  async () => (await import('#web/features/owners/gone-versions.tsx')).GoneVersions,
);
const SchedulingTab = lazyWhenIdle(
  async () => (await import('#web/features/scheduling/scheduling-tab.tsx')).SchedulingTab,
  <LoadingState />,
);
const RelatedTab = lazyWhenIdle(
  async () => (await import('#web/features/related/related-tab.tsx')).RelatedTab,
  <LoadingState />,
);
const CompareTab = lazyWhenIdle(
  async () => (await import('#web/features/compare/compare-tab.tsx')).CompareTab,
  <LoadingState />,
);
const TaintsTab = lazyWhenIdle(
  async () => (await import('#web/features/scheduling/taints-tab.tsx')).TaintsTab,
  <LoadingState />,
);
const LogsTab = lazyWhenIdle(
  async () => (await import('#web/features/logs/logs-tab.tsx')).LogsTab,
  <LoadingState />,
);
const BootstrapTab = lazyWhenIdle(
  async () => (await import('#web/features/bootstrap/bootstrap-tab.tsx')).BootstrapTab,
  <LoadingState />,
);

interface Subject {
  context: string;
  objectRef: ObjectRef;
  view: ObjectView;
}

interface Tab {
  id?: string;
  label: string;
  appliesTo?: (objectRef: ObjectRef, view: ObjectView) => boolean;
  Content?: ComponentType<Subject>;
  /** In place of `Content`: another way to edit the Manifest tab's draft. */
  Form?: ComponentType<DraftFormProps>;
}

/** What a URL with no tab opens. It alone holds what is typed, so it stays mounted behind the others. */
const MANIFEST: Tab = { label: 'Manifest' };

const TABS: Tab[] = [
  { id: 'members', label: 'Members', appliesTo: isApplication, Content: MembersTab },
  { id: 'summary', label: 'Summary', appliesTo: runsPods, Content: SummaryTab },
  MANIFEST,
  { id: 'owners', label: 'Owners', Content: OwnersTab },
  { id: 'timeline', label: 'Timeline', Content: TimelineTab },
  { id: 'scheduling', label: 'Scheduling', appliesTo: (_, view) => !!view.hasPodSpec, Form: SchedulingTab },
  {
    id: 'taints',
    label: 'Taints',
    appliesTo: ({ apiVersion, kind }) => apiVersion === 'v1' && kind === 'Node',
    Form: TaintsTab,
  },
  { id: 'logs', label: 'Logs', appliesTo: (_, view) => !!view.hasPodSpec, Content: LogsTab },
  { id: 'related', label: 'Related', Content: RelatedTab },
  { id: 'compare', label: 'Compare', Content: CompareTab },
  { id: 'events', label: 'Events', Content: EventsTab },
  {
    id: 'bootstrap',
    label: 'Bootstrap',
    appliesTo: (ref, { yaml }) => concernsBootstrap(ref, yaml),
    Content: BootstrapTab,
  },
];

export function ObjectTabs({ error, ...subject }: Subject & { error: Error | null }): ReactNode {
  const { tab } = useParams();
  const navigate = useNavigate();
  const tabs = TABS.filter(({ appliesTo }) => appliesTo?.(subject.objectRef, subject.view) ?? true);
  const shown = tabs.find(({ id }) => id === tab) ?? MANIFEST;
  const urlOf = (id?: string): string => objectUrl(subject.context, subject.objectRef, id);
  return (
    <>
      <Tabs
        label="Views of the object"
        tabs={tabs.map(({ id, label }) => ({ label, to: urlOf(id), current: id === shown.id }))}
      />
      <ObjectNotice view={subject.view} error={error} />
      {!error && <GoneVersions {...subject} />}
      <div className={styles.tab} hidden={!!shown.Content}>
        <ManifestTab {...subject} Form={shown.Form} onLeaveForm={() => void navigate(urlOf())} />
      </div>
      {shown.Content && (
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
        <Time value={view.deletingSince} deadline />.
      </Notice>
    )
  );
}
