import type { Landing, ManualChange } from '#core/api/pause.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { shortPath } from '#core/fields/path.ts';
import { nameOf } from '#core/object/identity.ts';
import { proposalsOf, proposes } from '#core/pause/proposals.ts';
import type { Dependent } from '#core/pause/record.ts';
import { listOf } from '#core/words.ts';
import { isAtRisk } from './resumption.ts';

// Whether a pause that waits for its fix may end. Only content counts, since merges are squashed and reviewers change things.

const FIELDS_NAMED = 3;

/** What the review of the resume found. */
export interface LandingEvidence {
  /** Those that wait for a fix. */
  waiting: Dependent[];
  /** Of those, the ones with no sign of a fix, in the cluster or in the source. */
  unfixed: Dependent[];
  changes: ManualChange[];
  /** Of those, the ones whose field the source has changed since the wait began. */
  moved: ManualChange[];
  /** Why something could not be looked at. */
  gaps: string[];
  /** Why else the pause must stay. */
  obstacles: string[];
}

function namesOf(changes: ManualChange[]): string {
  const names = [...new Set(changes.map(({ ref, path }) => `${shortPath(path)} of ${nameOf(ref)}`))];
  return listOf(names, FIELDS_NAMED);
}

/** The message names fields and no values, so that it may go into a log. */
export function judgeLanding({
  waiting,
  unfixed,
  changes,
  moved,
  gaps,
  obstacles,
}: LandingEvidence): Landing {
  const [gap] = gaps;
  if (gap) return { state: 'unread', message: `Whether the fix has landed is unknown. ${gap}`, changes: [] };

  const proposals = proposalsOf(waiting).filter(({ fields }) => fields?.length);
  const open = changes.filter(({ givenUp, forecast }) => !givenUp && !forecast.inSource);
  // With no proposal to name them, the fixes are our own edits and whatever a resume would undo.
  const awaited = open.filter((change) =>
    proposals.length > 0
      ? proposals.some((proposal) => proposes(proposal, change.ref, change.path))
      : change.manager === EDIT_MANAGER || isAtRisk(change),
  );
  const differing = awaited.filter((change) => moved.includes(change));
  const lost = open.filter(isAtRisk);

  if (differing.length > 0) {
    const message = `The source now has another value for ${namesOf(differing)}. Resume to take it, or commit the fix again.`;
    return { state: 'differs', message, changes: differing };
  }
  if (awaited.length > 0) {
    const others = lost.filter((change) => !awaited.includes(change));
    const snag =
      others.length > 0
        ? ` The merge alone will not end the pause, as a resume would also revert ${namesOf(others)}.`
        : '';
    const message = `The source still lacks the fix to ${namesOf(awaited)}.${snag}`;
    return { state: 'waiting', message, changes: [...awaited, ...others] };
  }
  if (lost.length > 0) {
    const message = `A resume would also revert ${namesOf(lost)}. Commit that too, or resume by hand.`;
    return { state: 'blocked', message, changes: lost };
  }
  if (obstacles.length > 0) return { state: 'blocked', message: obstacles.join(' '), changes: [] };
  // A pause is made before its fix, and must not end in between.
  if (unfixed.length > 0)
    return {
      state: 'waiting',
      message: `No fix has been made to ${listOf(unfixed.map(nameOf))} yet.`,
      changes: [],
    };
  return { state: 'landed', message: 'The fix has landed.', changes: [] };
}
