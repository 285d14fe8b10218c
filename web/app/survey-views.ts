import type { Survey } from '#core/survey/result.ts';
import { homeUrl, manualChangesUrl, pausedUrl } from '#web/api/links.ts';

export type SurveyView = 'overview' | 'paused' | 'manual';

interface Entry {
  title: string;
  urlOf: (context: string, namespace?: string) => string;
  countOf?: (survey: Survey) => number;
}

export const SURVEY_VIEWS: Record<SurveyView, Entry> = {
  overview: { title: 'Overview', urlOf: homeUrl },
  paused: { title: 'Paused', urlOf: pausedUrl, countOf: ({ paused }) => paused.length },
  manual: { title: 'Manual changes', urlOf: manualChangesUrl, countOf: ({ manual }) => manual.length },
};
