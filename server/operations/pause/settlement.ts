import { createHash } from 'node:crypto';
import type { Owner } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ManualChange } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import type { Drift } from '#core/api/source.ts';
import type { Comparison } from '#core/drift/drift.ts';
import { handedBack } from '#core/drift/hand-back.ts';
import { putBackOf } from '#core/drift/put-back.ts';
import { leavesIn } from '#core/drift/rendered.ts';
import { mergePartial } from '#core/edit/partial.ts';
import { entriesOf, type Entry } from '#core/fields/entries.ts';
import { setOf, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { type FieldPath, isWithin, itemsAlong, pathId, shortPath } from '#core/fields/path.ts';
import { canonicalJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { fieldsOn } from '#core/pause/proposals.ts';
import type { RecordedProposal } from '#core/pause/record.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { settleOwnership } from '#server/operations/write/move-ownership.ts';
import { write } from '#server/operations/write/write.ts';

// What a resume does to an object beside lifting the pause: it hands our claims back, and removes what was given up.

/** An object whose source was read. */
export interface Settlement extends Comparison {
  client: ClusterClient;
  /** The reconciler's field manager. */
  heir: Owner;
  /** What was given up, and the reconciler would leave in place. */
  removals: Drift[];
}

/** Tells whether a field has changed. No guess at a Secret's value can be checked against it: that goes by its writers. */
export function digestAt(object: JsonObject, shape: Shape, path: FieldPath): string {
  const state = isSecret(object)
    ? entriesOf(object).flatMap(({ manager, time = '', fields }) =>
        touches(fields, path) ? [manager, time] : [],
      )
    : (locate(object, shape, path)?.value ?? null);
  return createHash('sha256').update(canonicalJson(state)).digest('base64url').slice(0, 12);
}

const isUndoneSoon = ({ forecast }: ManualChange): boolean =>
  forecast.verdict === 'reverted' && forecast.when !== 'next-deploy';

/** Marks the changes that were given up and are still as they were then, and finds those that are ours to remove. */
export function withGivenUp(
  changes: ManualChange[],
  drift: Drift[],
  { live, shape }: Comparison,
  proposals: RecordedProposal[],
): { changes: ManualChange[]; removals: Drift[] } {
  const discarded = proposals
    .flatMap(({ discard }) => fieldsOn(discard, refOf(live)))
    .filter(({ path, digest }) => digest === digestAt(live, shape, path));
  // To name a list is to name its order, and none of the changes inside it.
  const includes = (whole: FieldPath, part: FieldPath): boolean =>
    pathId(whole) === pathId(part) ||
    (isWithin(part, whole) && !Array.isArray(locate(live, shape, whole)?.value));
  const isGivenUp = ({ path, forecast }: ManualChange): boolean =>
    !forecast.inSource && discarded.some((field) => includes(field.path, path));
  const removals = drift
    // A removal needs no value, so it is no matter that the live one is hidden.
    .map((each) => (each.source === undefined ? { ...each, hidden: undefined } : each))
    .filter(({ path, hidden, reordered }) => {
      const inside = changes.filter((change) => includes(path, change.path));
      return !hidden && !reordered && inside.every(isGivenUp) && !inside.every(isUndoneSoon);
    });
  const reason = 'It was left out of the commit, so Kadastre takes it back at the resume.';
  function marked(change: ManualChange): ManualChange {
    const isRemoved = removals.some(({ path }) => includes(path, change.path));
    const forecast = isRemoved
      ? { verdict: 'reverted' as const, when: 'now' as const, reason }
      : change.forecast;
    return { ...change, forecast, givenUp: true };
  }
  return { changes: changes.map((change) => (isGivenUp(change) ? marked(change) : change)), removals };
}

/** The resume stands without a settlement, so a failure is only a warning. */
async function settleEach(
  settlements: Settlement[],
  settle: (settlement: Settlement) => Promise<string[]>,
  describeFailure: (settlement: Settlement) => string,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const settlement of settlements) {
    try {
      warnings.push(...(await settle(settlement)));
    } catch (error) {
      if (!isFailure(error)) throw error;
      if (error.code !== 'not-found') warnings.push(`${describeFailure(settlement)} ${error.message}`);
    }
  }
  return warnings;
}

/** Changes no value. It goes before the lift, so that a resume which is cut short leaves the pause to try again. */
export function handBack(settlements: Settlement[]): Promise<string[]> {
  async function settle(settlement: Settlement): Promise<string[]> {
    const { client, live: reviewed, heir } = settlement;
    const move = (entries: Entry[], live: JsonObject): Entry[] =>
      handedBack(entries, { ...settlement, live }, heir);
    const { warnings } = await settleOwnership(client, reviewed, EDIT_MANAGER, move, {
      vet({ needsConsent, message }) {
        if (needsConsent) throw new Failure('invalid', `Handing them back takes another write. ${message}`);
      },
    });
    return warnings;
  }
  return settleEach(
    settlements.filter(({ live }) => entriesOf(live).some(({ manager }) => manager === EDIT_MANAGER)),
    settle,
    ({ live }) => `Kadastre still holds fields of ${nameOf(refOf(live))} that its source has too.`,
  );
}

/** Gives each field the source's value, or none. One that has changed since the review is left. */
export function removeGivenUp(settlements: Settlement[]): Promise<string[]> {
  async function settle(settlement: Settlement): Promise<string[]> {
    const { client, live: reviewed, source, shape, heir, removals } = settlement;
    const ref = refOf(reviewed);
    const isRestored = (path: FieldPath): boolean => removals.some((each) => isWithin(path, each.path));
    const restored = leavesIn(source, shape)
      .flatMap(({ path }) => [path, ...itemsAlong(path)])
      .filter(isRestored);
    const { warnings } = await write(client, ref, {
      manager: EDIT_MANAGER,
      uid: uidOf(reviewed),
      target(live) {
        const standing = removals.filter(
          ({ path }) => digestAt(live, shape, path) === digestAt(reviewed, shape, path),
        );
        return mergePartial(manifestOf(live), putBackOf({ ...settlement, live })(standing) ?? {}, shape);
      },
      approved: 'all',
      ownersAfter: () => [{ ...heir, apiVersion: ref.apiVersion, fields: setOf(restored) }],
    });
    return warnings;
  }
  return settleEach(
    settlements.filter(({ removals }) => removals.length > 0),
    settle,
    ({ live, removals }) =>
      `Resumed, but ${nameOf(refOf(live))} keeps what was given up: ${listOf(removals.map(({ path }) => shortPath(path)))}.`,
  );
}
