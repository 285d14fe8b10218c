import type { ObjectRef } from '#core/api/common.ts';
import type { ManagerCount, ManualFinding, PausedFinding, SurveyEvent, Unread } from '#core/api/survey.ts';
import { describeRef } from '#core/object/identity.ts';

export interface Survey {
  startedAt?: string;
  /** Absent while it runs, and for good if it was cancelled. */
  finishedAt?: string;
  kinds: number;
  kindsDone: number;
  objects: number;
  /** Overdue first, then the oldest. */
  paused: PausedFinding[];
  /** Those outside the namespace that are above an object in it. */
  reconcilers: ObjectRef[];
  /** The oldest first. */
  manual: ManualFinding[];
  /** One for each manager, namespace and kind. */
  counts: ManagerCount[];
  unread: Unread[];
}

export const NO_SURVEY: Survey = {
  kinds: 0,
  kindsDone: 0,
  objects: 0,
  paused: [],
  reconcilers: [],
  manual: [],
  counts: [],
  unread: [],
};

/** Sorts after every time. */
const UNDATED = 'undated';

/** The earliest of the times at which the people who hold these fields last wrote. */
const sinceOf = ({ fields }: ManualFinding): string | undefined =>
  fields.flatMap(({ owner }) => owner.time ?? []).toSorted()[0];

const pauseRank = ({ overdue, until, since, ref, switch: id }: PausedFinding): string =>
  `${overdue ? `0 ${until}` : `1 ${since ?? UNDATED}`} ${describeRef(ref)} ${id}`;

const manualRank = (finding: ManualFinding): string =>
  `${sinceOf(finding) ?? UNDATED} ${describeRef(finding.ref)}`;

function merged<Item>(known: Item[], added: Item[], rankOf: (item: Item) => string): Item[] {
  if (added.length === 0) return known;
  return [...known, ...added]
    .map((item) => ({ item, rank: rankOf(item) }))
    .toSorted((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank))
    .map(({ item }) => item);
}

/** Folds one event into the result. Begin with `NO_SURVEY`. */
export function withEvent(survey: Survey, event: SurveyEvent): Survey {
  switch (event.type) {
    case 'started':
      return { ...NO_SURVEY, startedAt: event.at, kinds: event.kinds };
    case 'page':
      return {
        ...survey,
        objects: survey.objects + event.objects,
        paused: merged(survey.paused, event.paused, pauseRank),
        reconcilers: merged(survey.reconcilers, event.reconcilers ?? [], describeRef),
        manual: merged(survey.manual, event.manual, manualRank),
      };
    case 'unread':
      return { ...survey, unread: merged(survey.unread, [event.unread], ({ what }) => what) };
    case 'kind-done':
      return { ...survey, kindsDone: survey.kindsDone + 1, counts: [...survey.counts, ...event.counts] };
    case 'finished':
      return { ...survey, finishedAt: event.at };
  }
}
