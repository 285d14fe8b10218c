import type { ReactNode } from 'react';
import type { ApplicationRef } from '#core/api/applications.ts';
import { applicationUrl } from '#web/api/links.ts';
import { ManualChanges } from '#web/features/pause/manual-changes.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { NoSuchPage } from './dead-ends.tsx';
import { PageTitle } from './page-title.tsx';
import { usePlace } from './place.ts';

const ApplicationPage = lazyWhenIdle<{ context: string; application: ApplicationRef }>(
  async () => {
    const [{ ApplicationPage: Page }, { PauseButton }, { ReconcilerLine }] = await Promise.all([
      import('#web/features/applications/application-page.tsx'),
      import('#web/features/pause/pause-button.tsx'),
      import('#web/features/pause/reconciler-line.tsx'),
    ]);
    return (subject) => (
      <Page {...subject} PauseButton={PauseButton} ReconcilerLine={ReconcilerLine} Review={ManualChanges} />
    );
  },
  <LoadingState />,
);

export function ApplicationRoute(): ReactNode {
  const { context, application } = usePlace();
  if (!application) return <NoSuchPage />;
  return (
    <>
      <PageTitle parts={[application.name, application.kind, context]} />
      <ApplicationPage
        key={applicationUrl(context, application)}
        context={context}
        application={application}
      />
    </>
  );
}
