import type { ObjectRef } from '#core/api/common.ts';
import type { Shape } from '#core/api/schema.ts';
import type { Drift } from '#core/api/source.ts';
import { diff } from '#core/edit/diff.ts';
import { has } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { type FieldPath, itemsAlong } from '#core/fields/path.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { stringifyJson } from '#core/json/text.ts';
import { equal, type Json, type JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import { claimsNow } from '#core/reconcilers/claims.ts';
import type { Planned, Source } from '#core/reconcilers/forecaster.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { HIDDEN } from '#core/secrets/mask.ts';

// What a source that was rendered says of a change, where managedFields can only hint.

const LONGEST_VALUE = 80;

/** One object in its reconciler's source, at the revision that is applied next. Only `shown` and `drift` are masked. */
export interface Reading {
  state: 'read';
  reconciler: ObjectRef;
  inGit: boolean;
  /** The object with the changes that are judged. */
  changed: JsonObject;
  /** What the source sets. */
  source: JsonObject;
  /** The same, without secrets. */
  shown: JsonObject;
  /** What an apply of it makes of the object in the cluster, with defaults, units and admission. */
  outcome: JsonObject;
  drift: Drift[];
  /** What the source set at the revision that was applied last, if that is another. */
  earlier?: JsonObject;
  /** Why `outcome` is only an estimate. */
  caveat?: string;
  /** Why the cluster would refuse that apply. */
  refusal?: string;
  /** Where the source sets a field: "prod/kustomization.yaml:14". */
  placeOf(path: FieldPath): string | undefined;
  /** The places are still being traced. */
  pending?: boolean;
}

/** Why there is no reading. */
export interface NoReading {
  /**
   * `unavailable` is for a source that is not set up to be read, `unrenderable` for one that cannot be read here
   * however often it is tried, and `left` for one that lacks the object.
   */
  state: 'unavailable' | 'unrenderable' | 'slow' | 'failed' | 'left';
  reconciler: ObjectRef;
  message: string;
  pending?: boolean;
}

export const isAbout = ({ reconciler }: Reading | NoReading, { ref }: Parent): boolean =>
  describeRef(reconciler) === describeRef(ref);

/** The value that the source gives a field, fit to be shown. */
export const shownAt = ({ shown }: Reading, shape: Shape, path: FieldPath): Json | undefined =>
  locate(shown, shape, path)?.value ?? undefined;

/** Nothing for a value that is too long for a sentence. */
function inWords(value: Json): string | undefined {
  const text = typeof value === 'string' && /^\S+$/.test(value) ? value : stringifyJson(value);
  if (text.includes(HIDDEN)) return 'a value that is hidden since it may be secret';
  return text.length > LONGEST_VALUE ? undefined : text;
}

export function sourceFrom(
  reading: Reading,
  live: JsonObject,
  parent: Parent,
  shape: Shape,
): Omit<Source, 'clientSide'> {
  const { source, outcome, changed, inGit } = reading;
  const name = inGit ? 'Git' : `the source of ${nameOf(parent.ref)}`;
  const claims = claimsNow(live, parent);
  const sizeAt = (object: JsonObject, path: FieldPath): number | undefined => {
    const found = locate(object, shape, path);
    return found && childrenOf(found.value, found.shape)?.length;
  };

  /** Null sets nothing, and neither does an empty map that others have filled. */
  const isSet = (path: FieldPath): boolean =>
    (locate(source, shape, path)?.value ?? null) !== null &&
    !(sizeAt(source, path) === 0 && sizeAt(live, path));

  /** An item that has left the source goes with all that is in it, whoever owns that. */
  const isDropped = (path: FieldPath): boolean =>
    itemsAlong(path).some(
      (item) => has(claims.reconciler, item) && !has(claims.others, item) && !locate(source, shape, item),
    );

  /** An apply orders its own items, and leaves those of others where they are. */
  function isInOrder(path: FieldPath): boolean {
    const [is, set] = [changed, source].map((object) => locate(object, shape, path));
    const differences = is && set ? diff(is.value, set.value, is.shape) : [];
    return !differences.some((each) => each.op === 'reorder' && each.path.length === 0);
  }

  function agrees({ op, path }: Planned): boolean {
    if (op === 'reorder') return isInOrder(path);
    const wanted = isSet(path) ? locate(outcome, shape, path) : undefined;
    return equal(locate(changed, shape, path)?.value, wanted?.value);
  }

  function undoing({ op, path }: Planned): string {
    const value = shownAt(reading, shape, path);
    if (value === undefined) return `remove this, which is not in ${name}`;
    const from = `from ${reading.placeOf(path) ?? name}`;
    if (op === 'reorder') return `restore the order ${from}`;
    const words = inWords(value);
    if (op === 'remove') return `put this back${words ? ` as ${words}` : ''}, ${from}`;
    return words ? `set this back to ${words}, ${from}` : `set this back to the value ${from}`;
  }

  return {
    sets: (path) => isSet(path) || isDropped(path),
    read: {
      undoing,
      agreement(change) {
        if (!agrees(change)) return undefined;
        const place = reading.placeOf(change.path);
        const reason = `This is as ${name} has it${place ? `, in ${place}` : ''}.`;
        return { verdict: 'stays', reason, inSource: inGit ? 'git' : 'release' };
      },
    },
  };
}
