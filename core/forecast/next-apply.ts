import type { Owner } from '#core/api/common.ts';
import type { Change } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { revert } from '#core/edit/revert.ts';
import { distinctOwners, ownerId } from '#core/fields/entries.ts';
import { isWithin } from '#core/fields/path.ts';
import { pointerWithin } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { blocks } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';

export interface Outcome {
  before: JsonObject;
  after: JsonObject;
  shape: Shape;
}

/** The object once an owner has put back its own fields and kept the rest of the edit. It may be invalid. */
export interface NextApply {
  owner: Owner;
  restored: Change[];
  manifest: JsonObject;
}

export function nextApplies(
  changes: Change[],
  parents: Parent[],
  { before, after, shape }: Outcome,
): NextApply[] {
  const appliers = distinctOwners(changes.flatMap(({ takenFrom }) => takenFrom)).filter(
    (owner) =>
      !owner.subresource &&
      (owner.operation === 'Apply' || parents.some((parent) => isWrittenBy(parent, owner))),
  );
  return appliers.flatMap((owner) => {
    const restored = changes.filter(
      ({ takenFrom, returnsTo }) =>
        !returnsTo && takenFrom.some((loser) => ownerId(loser) === ownerId(owner)),
    );
    // With none restored or all, the object is one that the cluster has accepted.
    if (restored.length === 0 || restored.length === changes.length) return [];
    const base = manifestOf(before);
    const manifest = restored.reduce(
      (draft, { path }) => revert(draft, base, shape, path),
      manifestOf(after),
    );
    return [{ owner, restored, manifest }];
  });
}

/** Blames the changes in the places that the refusal names, or else those beside a restored field. */
export function withRefusal(changes: Change[], { owner, restored }: NextApply, refusal: Failure): Change[] {
  const { problems = [] } = refusal.details;
  const parentOf = (pointer: string): string => pointer.slice(0, pointer.lastIndexOf('/') + 1);
  const isNamed = (change: Change, place: string): boolean =>
    pointerWithin(change.pointer, place) ||
    (restored.includes(change) && parentOf(change.pointer) === parentOf(place));
  const named = changes.filter((change) =>
    problems.some(({ pointer }) => pointer && isNamed(change, pointer)),
  );
  const beside = changes.filter(({ path }) =>
    restored.some((other) => isWithin(path, other.path.slice(0, -1))),
  );
  const blamed = new Set(named.length > 0 ? named : beside);
  const { name } = describeOwner(owner);
  const cause = problems[0]?.message ?? refusal.message;
  const forecast = blocks(
    name,
    `The next apply of ${name} is refused, since it puts its own fields back beside yours: ${cause}`,
  );
  return changes.map((change) => (blamed.has(change) ? { ...change, forecast } : change));
}
