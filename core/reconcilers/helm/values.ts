import { equal, isObject, type Json, type JsonObject, member } from '#core/json/value.ts';
import { matchItems } from '#core/yaml/match-items.ts';

function mapOf(keys: string[], valueAt: (key: string) => Json | undefined): JsonObject {
  return Object.fromEntries(
    [...new Set(keys)].flatMap((key) => {
      const value = valueAt(key);
      return value === undefined ? [] : [[key, value]];
    }),
  );
}

/** As several `--values`: maps merge, and all else is replaced whole. */
export function overlaid(base: JsonObject, over: JsonObject): JsonObject {
  return mapOf([...Object.keys(base), ...Object.keys(over)], (key) => {
    const [below, above] = [member(base, key), member(over, key)];
    if (isObject(below) && isObject(above)) return overlaid(below, above);
    return above === undefined ? below : above;
  });
}

function carried(target: Json | undefined, from: Json | undefined, to: Json | undefined): Json | undefined {
  if (equal(from, to)) return target;
  if (equal(target, from)) return to;
  if (isObject(target) && isObject(to)) return withChange(target, isObject(from) ? from : {}, to);
  if (!Array.isArray(target) || !Array.isArray(from) || !Array.isArray(to)) return target;
  if (target.length !== from.length) return target;
  return matchItems(from, to).map(
    (was, index) => (was === undefined ? to[index] : carried(target[was], from[was], to[index])) ?? null,
  );
}

/** Makes in `target` the change from `from` to `to`, but only where `target` is as `from` was. */
export function withChange(target: JsonObject, from: JsonObject, to: JsonObject): JsonObject {
  return mapOf([...Object.keys(target), ...Object.keys(to)], (key) =>
    carried(member(target, key), member(from, key), member(to, key)),
  );
}

/** What `to` sets otherwise than `from` does. */
export function differing(from: JsonObject, to: JsonObject): JsonObject {
  return mapOf(Object.keys(to), (key) => {
    const [before, after] = [member(from, key), member(to, key)];
    if (equal(before, after)) return undefined;
    return isObject(before) && isObject(after) ? differing(before, after) : after;
  });
}
