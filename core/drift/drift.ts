import type { Shape } from '#core/api/schema.ts';
import type { Drift } from '#core/api/source.ts';
import { diffManifests } from '#core/edit/diff.ts';
import { allClaims } from '#core/fields/claims.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { covers, type FieldSet, has, pathsOf, setOf, touches } from '#core/fields/field-set.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, isWithin, pathId } from '#core/fields/path.ts';
import { pathOfPointer } from '#core/fields/pointers.ts';
import { manualClaimsOf } from '#core/forecast/manual-claims.ts';
import { toPointer } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { recordedOn } from '#core/pause/record.ts';
import type { Switch } from '#core/reconcilers/switch.ts';

/** A live object beside its source. */
export interface Comparison {
  live: JsonObject;
  /** What the source sets, as the cluster would store it. */
  source: JsonObject;
  /** What the reconciler's apply of that makes of the live object. */
  outcome: JsonObject;
  shape: Shape;
}

/** Maps whose keys mean something one by one, unlike those of a probe. */
const COLLECTIONS = new Set(
  'metadata labels annotations data binaryData nodeSelector resources limits requests'.split(' '),
);

/** The outermost part of `object` around this field that `isAlone`: an item, or a map such as a probe. */
export function unitAround(
  path: FieldPath,
  object: JsonObject,
  shape: Shape,
  isAlone: (part: FieldPath) => boolean,
): FieldPath {
  const isCollection = (part: FieldPath): boolean =>
    COLLECTIONS.has(fieldNameOf(part.at(-1)) ?? '') || Array.isArray(locate(object, shape, part)?.value);
  const parts = path.map((_, index) => path.slice(0, index + 1));
  return parts.find((part) => isAlone(part) && !isCollection(part)) ?? path;
}

/** Fields that came or went together are one difference, since half a probe cannot be put back. */
function inUnits(paths: FieldPath[], unitOf: (path: FieldPath) => FieldPath): FieldPath[] {
  const groups = new Map<string, { unit: FieldPath; first: FieldPath; count: number }>();
  for (const path of paths) {
    const unit = unitOf(path);
    const group = groups.get(pathId(unit)) ?? { unit, first: path, count: 0 };
    groups.set(pathId(unit), { ...group, count: group.count + 1 });
  }
  return [...groups.values()].map(({ unit, first, count }) =>
    count > 1 || fieldNameOf(unit.at(-1)) === undefined ? unit : first,
  );
}

/** Tests whether neither the source nor any program has a part in a field. */
function onlyByHand({ live, source, shape }: Comparison): (path: FieldPath) => boolean {
  const ofPrograms = allClaims(entriesOf(live).filter((entry) => !describeOwner(entry).person));
  return (path) => !locate(source, shape, path) && !touches(ofPrograms, path);
}

/** For a field added by hand: all that exists only to hold it, as `valueFrom` does for its `fieldRef`. */
export function holderOf(comparison: Comparison): (path: FieldPath) => FieldPath {
  const isAlone = onlyByHand(comparison);
  return (path) => unitAround(path, comparison.live, comparison.shape, isAlone);
}

/** An apply leaves these alone, so only their owners tell them from defaults and from what programs add. */
function addedByHand(comparison: Comparison, switches?: readonly Switch[]): FieldPath[] {
  const { live, shape } = comparison;
  const claimed = pathsOf(setOf(manualClaimsOf(live, switches).map(({ path }) => path)));
  const added = claimed.filter((path) => locate(live, shape, path)).filter(onlyByHand(comparison));
  return inUnits(added, holderOf(comparison));
}

/**
 * What differs from the source: its fields that an apply would change, put back or reorder, and fields added by hand.
 * The switch of one of our pauses is left out. Values are not masked.
 * - `settled`: fields known to be as the reconciler left them, for an outcome that does not allow for admission.
 */
export function driftOf(
  comparison: Comparison,
  { switches, settled = setOf([]) }: { switches?: readonly Switch[]; settled?: FieldSet } = {},
): Drift[] {
  const { live, source, outcome, shape } = comparison;
  const differences = diffManifests(live, outcome, shape).filter(
    ({ op, path }) => locate(source, shape, path) && (op === 'add' || !has(settled, path)),
  );
  const deleted = inUnits(
    differences.filter(({ op }) => op === 'add').map(({ path }) => path),
    (path) => unitAround(path, source, shape, (part) => !locate(live, shape, part)),
  );

  const driftAt = (path: FieldPath): Drift => {
    const near = stepsOf(live, shape, path);
    const steps = [...near, ...stepsOf(outcome, shape, path).slice(near.length)];
    const [is, set] = [live, source].map((object) => locate(object, shape, path)?.value);
    return { pointer: toPointer(steps), path, live: is, source: set ?? undefined };
  };
  const changed = differences
    .filter(({ op }) => op !== 'add')
    .map(({ op, path, before, after }): Drift =>
      op === 'reorder' ? { ...driftAt(path), live: before, source: after, reordered: true } : driftAt(path),
    );

  const pauses = [...recordedOn(live).values()].map(({ field }) => pathOfPointer(field));
  const paused = setOf(pauses);
  return [...changed, ...[...deleted, ...addedByHand(comparison, switches)].map(driftAt)]
    .filter(({ path }) => !covers(paused, path))
    .filter((drift) => drift.source !== undefined || !pauses.some((field) => isWithin(field, drift.path)))
    .toSorted((a, b) => a.pointer.localeCompare(b.pointer, 'en', { numeric: true }));
}
