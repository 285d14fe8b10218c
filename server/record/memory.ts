import type { ObjectRef } from '#core/api/common.ts';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import type { Json } from '#core/json/value.ts';
import { groupOf } from '#core/object/identity.ts';
import type { RecordStore, Scope } from './store.ts';

const objectKey = ({ apiVersion, kind, namespace = '', name }: ObjectRef): string =>
  `${namespace}/${groupOf(apiVersion)}/${kind}/${name}`;
const keyOf = (scope: Scope): string => ('object' in scope ? objectKey(scope.object) : `${scope.namespace}/`);
const holds = (outer: string, key: string): boolean =>
  outer.endsWith('/') ? key.startsWith(outer) : key === outer;

export function memoryRecord(): RecordStore {
  const entries = new Map<string, TimelineEntry>();
  const spans = new Map<string, { key: string; from: string; to: string }>();
  const shelves = new Map<string, Map<string, Json>>();
  return {
    append(added) {
      for (const entry of added) if (!entries.has(entry.id)) entries.set(entry.id, entry);
    },
    read(scope, { limit, before, since, matches }) {
      const all = [...entries.values()]
        .filter((entry) => !scope || holds(keyOf(scope), objectKey(entry.object)))
        .toReversed()
        .toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time));
      const found = all
        .slice(all.findIndex((entry) => entry.id === before) + 1)
        .filter(
          (entry) => (!since || Date.parse(entry.time) >= Date.parse(since)) && (matches?.(entry) ?? true),
        );
      return Promise.resolve({ entries: found.slice(0, limit), more: found.length > limit });
    },
    cover: (scope, from, to) => void spans.set(`${keyOf(scope)} ${from}`, { key: keyOf(scope), from, to }),
    gaps(scope, now = new Date()) {
      const own = [...spans.values()].filter(({ key }) => holds(key, keyOf(scope)));
      const gaps: Gap[] = [];
      let reached: string | undefined;
      for (const { from, to } of own.toSorted((a, b) => a.from.localeCompare(b.from))) {
        if (!reached || from > reached) gaps.unshift({ from: reached, to: from });
        if (!reached || to > reached) reached = to;
      }
      if (!reached || reached < now.toISOString()) gaps.unshift({ from: reached, to: now.toISOString() });
      return Promise.resolve(gaps);
    },
    keep(shelf, key, value) {
      const values = shelves.get(shelf) ?? new Map<string, Json>();
      shelves.set(shelf, values);
      if (value === undefined) values.delete(key);
      else values.set(key, value);
    },
    kept: (shelf) => Promise.resolve(new Map(shelves.get(shelf))),
    flush: () => Promise.resolve(),
    warnings: () => [],
  };
}
