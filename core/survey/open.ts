import type { CommitTarget } from '#core/api/commit.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { ManualFinding, PausedFinding } from '#core/api/survey.ts';
import { type Fate, fateOf } from '#core/forecast/fate.ts';
import { describeRef } from '#core/object/identity.ts';
import { countOf } from '#core/words.ts';
import type { Survey } from './result.ts';

/** A pause may run out while its scan is kept. */
export const isOverdue = ({ overdue, until }: PausedFinding, now: number): boolean =>
  !!overdue || (until !== undefined && Date.parse(until) <= now);

/** Unlike a patch, a commit can hold a deletion. */
export const isCommittable = ({ fields }: ManualFinding): boolean =>
  fields.some(({ fromSource, shared, forecast }) => fromSource && !shared && !forecast.inSource);

/** What a commit of one finding starts with, and the other objects that could join it. */
export function commitOf(
  { manual }: Survey,
  { ref, uid }: ManualFinding,
): { objects: CommitTarget[]; others: ObjectRef[] } {
  const others = manual.filter((other) => other.uid !== uid && isCommittable(other));
  return { objects: [{ ref }], others: others.map((other) => other.ref) };
}

/** Something that a person has begun and not finished: a hotfix with the pauses made for it, or a pause alone. */
export interface OpenWork {
  id: string;
  ref: ObjectRef;
  fix?: ManualFinding;
  /** The worst among the fix's fields. */
  fate?: Fate;
  pauses: PausedFinding[];
}

const WORST_FIRST: Fate[] = ['blocks', 'reverted', 'holds', 'unknown', 'stays', 'in-git'];

const isFor = (pause: PausedFinding, ref: ObjectRef): boolean =>
  [...(pause.context ? [] : [pause.ref]), ...pause.protects].some(
    (each) => describeRef(each) === describeRef(ref),
  );

/** Why a pause that waits for a proposed fix will outlast its merge, if it will. */
export function whyOutlastsMerge(pause: PausedFinding, manual: ManualFinding[]): string | undefined {
  if (!pause.untilLanded || !pause.proposals?.length) return undefined;
  const left = manual
    .filter(({ ref }) => isFor(pause, ref))
    .flatMap(({ fields }) => fields)
    .filter(
      ({ stage, givenUp, forecast }) => stage === 'cluster' && !givenUp && fateOf(forecast) === 'holds',
    );
  return left.length > 0
    ? `The merge alone does not end the pause: a resume would also revert ${countOf(left.length, 'field')} outside the fix.`
    : undefined;
}

/** Overdue pauses first, then the fixes that are least safe, then the other pauses. */
export function openWork({ manual, paused }: Pick<Survey, 'manual' | 'paused'>, now: number): OpenWork[] {
  const fixes = manual.flatMap((finding): OpenWork[] => {
    const pauses = paused.filter((pause) => isFor(pause, finding.ref));
    const fates = finding.fields.map(({ shared, forecast }) => (shared ? 'in-git' : fateOf(forecast)));
    // Only a claim is left of it, which is for the page of manual changes.
    if (pauses.length === 0 && finding.fields.every(({ shared }) => shared)) return [];
    const fate = WORST_FIRST.find((each) => fates.includes(each));
    return [{ id: finding.uid, ref: finding.ref, fix: finding, fate, pauses }];
  });
  const shown = new Set(fixes.flatMap(({ pauses }) => pauses));
  const alone = paused
    .filter((pause) => !shown.has(pause))
    .map((pause) => ({
      id: `${pause.context} ${describeRef(pause.ref)} ${pause.switch}`,
      ref: pause.ref,
      pauses: [pause],
    }));
  function rank({ fate, pauses }: OpenWork): number {
    if (pauses.some((pause) => isOverdue(pause, now))) return -1;
    return fate ? WORST_FIRST.indexOf(fate) : WORST_FIRST.length;
  }
  return [...fixes, ...alone].toSorted((a, b) => rank(a) - rank(b));
}
