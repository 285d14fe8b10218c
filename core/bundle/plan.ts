import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { BundleObject, BundleOptions, BundlePlan } from '#core/api/bundle.ts';
import { type Change, isConflict } from '#core/api/edit.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, type Json, type JsonObject } from '#core/json/value.ts';
import { resourceVersionOf, uidOf } from '#core/object/identity.ts';

export const outOfDate = (why: string): string => `The plan is out of date: ${why} Plan again.`;

/** What a yes to the objects of a dry run approves. */
export function planOf(objects: BundleObject[]): BundlePlan {
  return {
    deletes: objects.flatMap(({ result, uid }) =>
      uid && (result === 'pruned' || result === 'recreated') ? uid : [],
    ),
    takes: objects.flatMap(({ changes = [] }) =>
      changes.filter((change) => isConflict(change) || change.op !== 'add').map(({ id }) => id),
    ),
  };
}

/** A run that has no plan decides for itself. */
export const mayDelete = ({ plan }: BundleOptions, live: JsonObject): boolean =>
  !plan || plan.deletes.includes(uidOf(live));

/**
 * Ends the id of a change, so that it names one value of one object.
 * The digest of a hidden value would let it be guessed, so the object's version stands in for that.
 */
export function sealOf(live: JsonObject, value: Json | undefined, shown: Json | undefined): string {
  const seen = equal(value, shown) ? [value ?? null] : resourceVersionOf(live);
  return `#${bytesToHex(sha256(utf8ToBytes(stringifyJson([uidOf(live), seen])))).slice(0, 16)}`;
}

const unsealed = (id: string): string => id.replace(/#[\da-f]{16}$/, '');

/** Leaving a field to its owner is safe whatever its value has become. */
export const isKept = ({ keep = [] }: BundleOptions, { id }: Change): boolean =>
  keep.some((each) => unsealed(each) === unsealed(id));

export function isTaken({ take = [], forceConflicts, plan }: BundleOptions, { id }: Change): boolean {
  if (forceConflicts && (!plan || plan.takes.includes(id))) return true;
  return take.includes(id) || take.includes(unsealed(id));
}

/** Whether a conflict that is undecided must have arisen or changed since the caller looked. */
export const isUnforeseen = ({ take = [], plan }: BundleOptions, { id }: Change): boolean =>
  plan ? !plan.takes.includes(id) : take.some((each) => unsealed(each) === unsealed(id));
