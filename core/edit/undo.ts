import type { Earlier, EditResult } from '#core/api/edit.ts';
import type { Shape } from '#core/api/schema.ts';
import { allClaims, claimsOn } from '#core/fields/claims.ts';
import { distinctOwners, entriesOf, readEntry, writeEntry } from '#core/fields/entries.ts';
import { difference } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { equal, type JsonObject, omit } from '#core/json/value.ts';
import { shownOf } from '#core/object/shown.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import type { PlannedChange } from './describe.ts';
import { type Claim, isClaimOn, strayLosses } from './losses.ts';

/** What it takes to undo a write. Like the editor's text, it holds no Secret value. */
export function undoOf(before: JsonObject, after: JsonObject, changes: PlannedChange[]): EditResult['undo'] {
  const textOf = (object: JsonObject, other: JsonObject): string =>
    writeYaml(omit(shownOf(object, other), ['status']));
  const paths = changes.filter(({ op }) => op !== 'reorder').map(({ path }) => path);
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
  return { written: textOf(after, before), earlier: { yaml: textOf(before, after), owners } };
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
