import type { Shape } from '#core/api/schema.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { type Json, type JsonObject, member } from '#core/json/value.ts';
import { matchItems } from '#core/yaml/match-items.ts';

/** For each item of `after`, its position in `before`: by its key, or by its likeness in a list that has no keys. */
export function pairItems(before: Json[], after: Json[], shape: Shape): (number | undefined)[] {
  const [old, next] = [childrenOf(before, shape), childrenOf(after, shape)];
  if (!old || !next) return matchItems(before, after);
  const free: (string | undefined)[] = old.map(({ segment }) => segment);
  return next.map(({ segment }) => {
    const position = free.indexOf(segment);
    if (position < 0) return undefined;
    free[position] = undefined;
    return position;
  });
}

/** The fields that name an item. One that has its default is left out, as a source may leave it out. */
export function keyOfItem(item: Json, { keys = [], keyDefaults }: Shape): JsonObject {
  const entries = keys.flatMap((key): [string, Json][] => {
    const value = member(item, key);
    return value === undefined || value === member(keyDefaults, key) ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}

/** An item, with its position in the list as it is wanted, if it is there. */
export interface Ranked {
  value: Json;
  rank?: number;
}

/** Items with no rank stay where they are. */
export function sortedByRank(items: Ranked[]): Ranked[] {
  const ranked = items.filter(({ rank }) => rank !== undefined).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  return items.map((item) => (item.rank === undefined ? item : (ranked.shift() ?? item)));
}

/** It goes right after the items that are to come before it. */
export function insertedByRank(items: Ranked[], added: Ranked): Ranked[] {
  const own = added.rank;
  if (own === undefined) return [...items, added];
  return items.toSpliced(items.findLastIndex(({ rank }) => rank !== undefined && rank < own) + 1, 0, added);
}
