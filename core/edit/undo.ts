import type { Earlier, EditResult } from '#core/api/edit.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims, claimsOn } from '#core/fields/claims.ts';
import { distinctOwners, entriesOf, readEntry, writeEntry } from '#core/fields/entries.ts';
import { difference } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf } from '#core/fields/path.ts';
import { equal, type JsonObject, omit } from '#core/json/value.ts';
import { shownOf } from '#core/object/shown.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import type { PlannedChange } from './describe.ts';
import { type Claim, isClaimOn, strayLosses } from './losses.ts';
import { revert } from './revert.ts';

/** A webhook's mark on a write. The next write gets another, so an undo neither expects nor restores it. */
const isStamp = ({ untyped, op, path }: PlannedChange): boolean =>
  !!untyped && op !== 'remove' && ['annotations', 'labels'].includes(fieldNameOf(path.at(-2)) ?? '');

/** What it takes to undo a write. Like the editor's text, it holds no Secret value. */
export function undoOf(
  before: JsonObject,
  after: JsonObject,
  changes: PlannedChange[],
  shape: Shape,
): EditResult['undo'] {
  const textOf = (object: JsonObject, other: JsonObject): string =>
    writeYaml(omit(shownOf(object, other), ['status']));
  const unstamped = changes
    .filter(isStamp)
    .reduce((rest, { path }) => revert(rest, before, shape, path), after);
  const paths = changes
    .filter((change) => change.op !== 'reorder' && !isStamp(change))
    .map(({ path }) => path);
  const entries = entriesOf(before);
  const elsewhere = entries.filter(({ apiVersion }) => apiVersion !== before.apiVersion);
  const lost = difference(allClaims(elsewhere), allClaims(entriesOf(after)));
  const owners = [
    ...claimsOn(entries, paths).map(writeEntry),
    ...strayLosses(before, elsewhere, lost, changes).map((claim) => ({
      ...writeEntry(claim),
      standsFor: claim.standsFor,
    })),
  ];
  return { written: textOf(unstamped, before), earlier: { yaml: textOf(before, after), owners } };
}

export interface Restoration {
  owners: Claim[];
  /** Whether a change puts back the earlier value. One that the user typed on top stays ours. */
  restores: (change: PlannedChange, shape: Shape) => boolean;
}

export function restorationOf({ yaml, owners }: Earlier): Restoration {
  const earlier = readYaml(yaml);
  return {
    owners: owners.map(({ standsFor, ...entry }) => ({ ...readEntry(entry as JsonObject), standsFor })),
    restores: ({ op, path, after }, shape) =>
      op !== 'reorder' && equal(after, locate(earlier, shape, path)?.value),
  };
}

export function withReturns(
  changes: PlannedChange[],
  shape: Shape,
  { owners, restores }: Restoration,
): PlannedChange[] {
  return changes.map((change) =>
    restores(change, shape) && change.op !== 'remove'
      ? { ...change, returnsTo: distinctOwners(owners.filter((claim) => isClaimOn(claim, change.path))) }
      : change,
  );
}
