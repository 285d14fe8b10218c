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
import { blocks, unknown } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';

export interface Outcome {
  before: JsonObject;
  after: JsonObject;
  shape: Shape;
}

/** An owner puts back its own fields, and keeps the rest of the edit. */
export interface NextApply {
  owner: Owner;
  restored: Change[];
}

/** Those of the object's reconcilers come first. */
export function nextApplies(changes: Change[], parents: Parent[]): NextApply[] {
  const reconciles = (owner: Owner): boolean => parents.some((parent) => isWrittenBy(parent, owner));
  const appliers = distinctOwners(changes.flatMap(({ takenFrom }) => takenFrom))
    .filter((owner) => !owner.subresource && (owner.operation === 'Apply' || reconciles(owner)))
    .toSorted((a, b) => Number(reconciles(b)) - Number(reconciles(a)));
  return appliers.flatMap((owner) => {
    const restored = changes.filter(
      ({ takenFrom, returnsTo }) =>
        !returnsTo && takenFrom.some((loser) => ownerId(loser) === ownerId(owner)),
    );
    // With none restored or all, the object is one that the cluster has accepted.
    return restored.length === 0 || restored.length === changes.length ? [] : [{ owner, restored }];
  });
}

/** The object after that apply. It may be invalid. */
export function manifestAfter({ restored }: NextApply, { before, after, shape }: Outcome): JsonObject {
  const base = manifestOf(before);
  return restored.reduce((draft, { path }) => revert(draft, base, shape, path), manifestOf(after));
}

const isBeside = ({ path }: Change, restored: Change[]): boolean =>
  restored.some((other) => isWithin(path, other.path.slice(0, -1)));

/** Says of each field that an untried apply puts back that it was not tried. No change beside one is said to stay. */
export function withUntried(changes: Change[], untried: NextApply[]): Change[] {
  const restored = untried.flatMap((next) => next.restored);
  const ids = new Set(restored.map(({ id }) => id));
  const whose =
    untried.length > 1
      ? `${untried.length} of the owners`
      : untried.map(({ owner }) => describeOwner(owner).name).join('');
  const caveat = `Kadastre has not checked whether the next apply of ${whose} would still be valid.`;
  return changes.map((change) => {
    const { forecast } = change;
    if (forecast.verdict === 'stays' && isBeside(change, restored))
      return { ...change, forecast: unknown(caveat) };
    return ids.has(change.id)
      ? { ...change, forecast: { ...forecast, reason: `${forecast.reason} ${caveat}` } }
      : change;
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
  const beside = changes.filter((change) => isBeside(change, restored));
  const blamed = new Set(named.length > 0 ? named : beside);
  const { name } = describeOwner(owner);
  const cause = problems[0]?.message ?? refusal.message;
  const forecast = blocks(
    name,
    `The next apply of ${name} is refused, since it puts its own fields back beside yours: ${cause}`,
  );
  return changes.map((change) => (blamed.has(change) ? { ...change, forecast } : change));
}
