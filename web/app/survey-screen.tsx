import type { ReactNode } from 'react';
import { ResumeButton } from '#web/features/pause/resume-button.tsx';
import { ManualChangesPage } from '#web/features/survey/manual-changes-page.tsx';
import { OverviewPage } from '#web/features/survey/overview-page.tsx';
import { PausedPage } from '#web/features/survey/paused-page.tsx';
import { PageTitle } from './page-title.tsx';
import { usePlace } from './place.ts';
import { SURVEY_VIEWS, type SurveyView } from './survey-views.ts';

export function SurveyScreen({ view }: { view: SurveyView }): ReactNode {
  const { context, namespace } = usePlace();
  const scope = { context, namespace };
  return (
    <>
      <PageTitle parts={[SURVEY_VIEWS[view].title, namespace, context]} />
      {view === 'overview' && <OverviewPage {...scope} />}
      {view === 'paused' && <PausedPage {...scope} Resume={ResumeButton} />}
      {view === 'manual' && <ManualChangesPage {...scope} />}
    </>
  );
}
