import type { Drift } from '#core/api/source.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, itemKeyOf, type Segment } from '#core/fields/path.ts';
import { isObject, type Json, type JsonObject, objectAt } from '#core/json/value.ts';
import { type Comparison, holderOf } from './drift.ts';

/** A map that is owned as one is merged key by key all the same, so the keys that it has too many are named. */
function replacing(live: Json | undefined, source: Json): Json {
  if (!isObject(live) || !isObject(source)) return source;
  const keys = Object.keys({ ...live, ...source });
  return Object.fromEntries(keys.map((key) => [key, replacing(live[key], source[key] ?? null)]));
}

/** A field and its new value. Null deletes it. */
type Setting = [path: FieldPath, value: Json];

function partialOf(settings: Setting[]): Json {
  const inside = new Map<Segment, Setting[]>();
  for (const [[segment, ...rest], value] of settings) {
    if (segment === undefined) return value;
    inside.set(segment, [...(inside.get(segment) ?? []), [rest, value]]);
  }
  const children = [...inside].map(([segment, below]) => ({ segment, value: partialOf(below) }));
  if (children.every(({ segment }) => fieldNameOf(segment) !== undefined))
    return Object.fromEntries(
      children.map(({ segment, value }) => [fieldNameOf(segment), value]),
    ) as JsonObject;
  return children.map(({ segment, value }) => {
    const key = itemKeyOf(segment);
    return key ? { ...key, ...(isObject(value) ? value : { $patch: 'delete' }) } : value;
  });
}

type Undone = Omit<Drift, 'pointer'>;

/** The part of a manifest that, merged into an object, deletes one field. */
export const deletionOf = (path: FieldPath): JsonObject => objectAt(partialOf([[path, null]]));

/** A merge cannot say an order, or take a value out of a set. */
const canMerge = ({ path, source, hidden, reordered }: Undone): boolean =>
  !hidden && !reordered && !(source === undefined && path.at(-1)?.startsWith('v:'));

/** Gives the part of a manifest that, merged into the object, undoes all that a merge can of some drift. */
export function putBackOf(comparison: Comparison): (drift: Undone[]) => JsonObject | undefined {
  const { live, shape } = comparison;
  const holder = holderOf(comparison);
  const settingOf = ({ path, source }: Undone): Setting =>
    source === undefined ? [holder(path), null] : [path, replacing(locate(live, shape, path)?.value, source)];
  return (drift) => {
    const settings = drift.filter(canMerge).map(settingOf);
    return settings.length > 0 ? objectAt(partialOf(settings)) : undefined;
  };
}
