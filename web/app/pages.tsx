import type { ComponentType, ReactNode } from 'react';
import type { Survey } from '#core/survey/result.ts';
import type { PageName } from '#web/api/links.ts';
import { KindsPage } from '#web/features/kinds/kinds-page.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { PageTitle } from './page-title.tsx';
import { type Place, usePlace } from './place.ts';
import { ProblemCount } from './shell/problem-count.tsx';

type Scope = Pick<Place, 'context' | 'namespace'>;

export interface Page {
  title: string;
  Content: ComponentType<Scope>;
  /** Whether the browser's tab names the namespace too. */
  aboutNamespace?: true;
  /** Lists it at the top of the sidebar, with a count from the latest survey or a mark of its own. */
  sidebar?: { count?: (survey: Survey) => number; Mark?: ComponentType<Scope> };
  /** Its group in the palette, and its label there if that is not the title. */
  palette: { group: 'Survey' | 'Actions'; label?: string };
}

const lazyPage = (load: () => Promise<ComponentType<Scope>>): ComponentType<Scope> =>
  lazyWhenIdle(load, <LoadingState />);

/** Every page that is not about one kind, by its path. The routes, the sidebar and the palette all read this. */
const PAGES: Record<PageName, Page> = {
  '': {
    title: 'Overview',
    Content: lazyPage(async () => {
      const [{ OverviewPage }, { ResumeButton }, { ApplicationsPanel }] = await Promise.all([
        import('#web/features/overview/overview-page.tsx'),
        import('#web/features/pause/resume-button.tsx'),
        import('#web/features/applications/applications-panel.tsx'),
      ]);
      return (scope) => <OverviewPage {...scope} Resume={ResumeButton} Applications={ApplicationsPanel} />;
    }),
    aboutNamespace: true,
    sidebar: { Mark: ProblemCount },
    palette: { group: 'Survey' },
  },
  timeline: {
    title: 'Timeline',
    Content: lazyPage(async () => (await import('#web/features/timeline/timeline-page.tsx')).TimelinePage),
    aboutNamespace: true,
    sidebar: {},
    palette: { group: 'Survey' },
  },
  paused: {
    title: 'Paused',
    Content: lazyPage(async () => {
      const [{ PausedPage }, { ResumeButton }] = await Promise.all([
        import('#web/features/survey/paused-page.tsx'),
        import('#web/features/pause/resume-button.tsx'),
      ]);
      return (scope) => <PausedPage {...scope} Resume={ResumeButton} />;
    }),
    aboutNamespace: true,
    sidebar: { count: ({ paused }) => paused.length },
    palette: { group: 'Survey' },
  },
  'manual-changes': {
    title: 'Manual changes',
    Content: lazyPage(
      async () => (await import('#web/features/survey/manual-changes-page.tsx')).ManualChangesPage,
    ),
    aboutNamespace: true,
    sidebar: { count: ({ manual }) => manual.length },
    palette: { group: 'Survey' },
  },
  events: {
    title: 'Events',
    Content: lazyPage(async () => (await import('#web/features/events/events-page.tsx')).EventsPage),
    aboutNamespace: true,
    sidebar: {},
    palette: { group: 'Survey' },
  },
  applications: {
    title: 'Applications',
    Content: lazyPage(
      async () => (await import('#web/features/applications/applications-page.tsx')).ApplicationsPage,
    ),
    aboutNamespace: true,
    sidebar: {},
    palette: { group: 'Survey' },
  },
  handover: {
    title: 'Handover',
    Content: lazyPage(async () => (await import('#web/features/handover/handover-page.tsx')).HandoverPage),
    aboutNamespace: true,
    palette: { group: 'Actions', label: 'Write a handover report' },
  },
  apply: {
    title: 'Apply manifests',
    Content: lazyPage(async () => (await import('#web/features/bundles/apply-page.tsx')).ApplyPage),
    palette: { group: 'Actions' },
  },
  bundles: {
    title: 'Bundles',
    Content: lazyPage(async () => (await import('#web/features/bundles/bundles-page.tsx')).BundlesPage),
    sidebar: {},
    palette: { group: 'Actions', label: 'Show bundles' },
  },
  repositories: {
    title: 'Repositories',
    Content: lazyPage(
      async () => (await import('#web/features/repositories/repositories-page.tsx')).RepositoriesPage,
    ),
    sidebar: {},
    palette: { group: 'Actions', label: 'Show repositories' },
  },
  kinds: { title: 'All kinds', Content: KindsPage, palette: { group: 'Actions', label: 'Show all kinds' } },
};

export const pages = Object.entries(PAGES) as [PageName, Page][];

export function PageRoute({ page: { title, aboutNamespace, Content } }: { page: Page }): ReactNode {
  const { context, namespace } = usePlace();
  return (
    <>
      <PageTitle parts={[title, aboutNamespace && namespace, context]} />
      <Content context={context} namespace={namespace} />
    </>
  );
}
