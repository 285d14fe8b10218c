import { allClaims, claimsOn, grant, revoke } from '#core/fields/claims.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import {
  covers,
  difference,
  type FieldSet,
  filter,
  has,
  intersection,
  setOf,
  subset,
  touches,
  union,
} from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { claimsElsewhere } from '#core/fields/other-versions.ts';
import { type FieldPath, isItemKey, itemKeyOf } from '#core/fields/path.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { diffManifests } from './diff.ts';
import { type Claim, lossesOf, othersOn } from './losses.ts';
import type { Probe } from './probe.ts';

export function heldBy(object: JsonObject, manager: string): FieldSet {
  return allClaims(entriesOf(object).filter((entry) => entry.manager === manager));
}

const isItem = (path: FieldPath): boolean => itemKeyOf(path.at(-1)) !== undefined;

/** A claim on a map or list as such outlives its contents, and blocks the real owner's next removal. */
function withoutContainers(fields: FieldSet): FieldSet {
  return filter(fields, (path) => isItem(path) || subset(fields, path).children.size === 0);
}

/** The fields that the probe set and the user typed, with the server's own list keys and atomicity. */
export function typedFields({ manager, live, target, outcome, shape }: Probe): FieldSet {
  const held = heldBy(outcome, manager);
  const typed = filter(held, (path) => {
    const [was, value] = [live, target].map((object) => locate(object, shape, path)?.value);
    // An apply also claims each list item on the way to a field.
    const isOnTheWay = was !== undefined && subset(held, path).children.size > 0;
    return value !== undefined && !equal(value, was) && !isOnTheWay;
  });
  return withoutContainers(typed);
}

/** The list item that this path is, or is a key field of. */
function itemNamedBy(path: FieldPath): FieldPath | undefined {
  if (isItem(path)) return path;
  return isItemKey(path) ? path.slice(0, -1) : undefined;
}

/** All that our manager should hold after the write: what the user typed, now or earlier, and admission let stand. */
function rightfulClaims(probe: Probe, written: JsonObject, overruled: FieldSet): FieldSet {
  const { manager, live, shape } = probe;
  const applied = allClaims(
    entriesOf(written).filter((entry) => entry.operation === 'Apply' && entry.manager !== manager),
  );
  const changed = filter(
    typedFields(probe),
    (path) => !equal(locate(live, shape, path)?.value, locate(written, shape, path)?.value),
  );
  return filter(withoutContainers(union(heldBy(live, manager), changed)), (path) => {
    const item = itemNamedBy(path);
    return (
      locate(written, shape, path) !== undefined && !covers(overruled, path) && !(item && has(applied, item))
    );
  });
}

export interface HandBack {
  paths: FieldPath[];
  to: Claim[];
}

/**
 * How managedFields should change after a write. It is put as what to take away and what to give, not as
 * an end state, so that it stays right when others have written since.
 */
export function settlement(
  probe: Probe,
  written: JsonObject,
  handBack?: HandBack,
): (entries: Entry[]) => Entry[] {
  const { manager, shape } = probe;
  const isOurs = (entry: Entry): boolean => entry.manager === manager;
  const unforeseen = setOf(
    diffManifests(probe.outcome, written, shape)
      .filter(({ op }) => op !== 'reorder')
      .map(({ path }) => path),
  );
  // Where admission put the old value back, the old claims hold: ours too.
  const putBack = (path: FieldPath): boolean =>
    equal(locate(probe.live, shape, path)?.value, locate(written, shape, path)?.value);
  const rightful = rightfulClaims(
    probe,
    written,
    filter(unforeseen, (path) => !putBack(path)),
  );
  const applier: Entry = {
    manager,
    operation: 'Apply',
    apiVersion: refOf(written).apiVersion,
    fields: rightful,
  };
  const returned = allClaims(claimsOn([applier], handBack?.paths ?? []));
  const excess = union(difference(heldBy(written, manager), rightful), returned);
  const handed = setOf(handBack?.paths ?? []);
  // A parent comes back with its fields, and so do the claims on it.
  const isBack = (path: FieldPath): boolean =>
    covers(handed, path) || (touches(handed, path) && !locate(probe.live, shape, path));
  const isRestored = (path: FieldPath): boolean => isBack(path) && locate(written, shape, path) !== undefined;
  const restored = (handBack?.to ?? []).map((entry) => ({
    ...entry,
    fields: filter(entry.fields, (path) => entry.standsFor?.every(isRestored) ?? isRestored(path)),
  }));
  const needless = union(
    lossesOf(probe).needless,
    filter(lossesOf({ ...probe, outcome: written }).needless, (path) => covers(unforeseen, path)),
  );
  const spared = othersOn(probe.live, manager).map((entry) => ({
    ...entry,
    fields: intersection(entry.fields, needless),
  }));
  // An applier has one entry, at one version. What we hold by another version's name stays there, as an update.
  const elsewhere = claimsElsewhere(probe.outcome, shape)
    .filter(isOurs)
    .map((entry): Entry => ({ ...entry, operation: 'Update' }));

  return (entries) => {
    const ours = entries.filter(isOurs);
    // The server records no update to an object that has no entries, so there the claim is made here.
    const fields = entries.length === 0 ? rightful : allClaims(ours);
    const time = ours
      .map((entry) => entry.time ?? '')
      .toSorted()
      .at(-1);
    const single = [...entries.filter((entry) => !isOurs(entry)), { ...applier, time, fields }];
    const takenSince = difference(heldBy(written, manager), fields);
    const kept = revoke(elsewhere, isOurs, takenSince);
    return grant(revoke(single, isOurs, excess), [...restored, ...spared, ...kept]);
  };
}
