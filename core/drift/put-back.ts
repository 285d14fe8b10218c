import type { Drift } from '#core/api/source.ts';
import { locate } from '#core/fields/locate.ts';
import { fieldNameOf, type FieldPath, itemKeyOf } from '#core/fields/path.ts';
import { isObject, type Json, type JsonObject } from '#core/json/value.ts';
import type { Comparison } from './drift.ts';

/** A map that is owned as one is merged key by key all the same, so the keys that it has too many are named. */
function replacing(live: Json | undefined, source: Json): Json {
  if (!isObject(live) || !isObject(source)) return source;
  const keys = Object.keys({ ...live, ...source });
  return Object.fromEntries(keys.map((key) => [key, replacing(live[key], source[key] ?? null)]));
}

function nested(path: FieldPath, value: Json): Json {
  return path.reduceRight<Json>((inner, segment) => {
    const name = fieldNameOf(segment);
    if (name !== undefined) return { [name]: inner };
    const key = itemKeyOf(segment);
    if (!key) return [inner];
    return [{ ...key, ...(isObject(inner) ? inner : { $patch: 'delete' }) }];
  }, value);
}

/** The part of a manifest that, merged into the object, undoes one drift. Nothing where no merge can say it. */
export function putBackOf(drift: Drift, { live, shape }: Comparison): JsonObject | undefined {
  const { path, source, hidden, reordered } = drift;
  const leavesSet = source === undefined && path.at(-1)?.startsWith('v:');
  if (hidden || reordered || leavesSet) return undefined;
  const partial = nested(path, replacing(locate(live, shape, path)?.value, source ?? null));
  return isObject(partial) ? partial : undefined;
}
