import type { KindRef, ObjectRef } from '#core/api/common.ts';
import type { Collection } from '#server/cluster/resources/reflector.ts';
import { collectionId, WATCHED_BY_NAME } from './recorder-collection.ts';

export const LIMITS = {
  /** Single objects, and the watches that they may take. Those that were used least recently give way. */
  objects: 500,
  watches: 40,
  /** How long an object is recorded after it was last opened or written. */
  followMs: 24 * 3_600_000,
  namespaces: 10,
  /** The characters of all last versions. */
  size: 150_000_000,
  /** How often spans and cursors are stored, and a cluster that has not answered is asked again. */
  saveMs: 15_000,
};

/** Each identity has a recorder of its own, and all share one process. */
export const TEAM_LIMITS: typeof LIMITS = {
  ...LIMITS,
  objects: 100,
  watches: 10,
  namespaces: 2,
  size: 10_000_000,
};

interface RecordingPlan {
  /** By `collectionId`. */
  wanted: Map<string, { collection: Collection; names: Set<string>; all: boolean }>;
  /** The objects that are past a limit. */
  dropped: ObjectRef[];
}

const watchesFor = (names: number): number => (names > WATCHED_BY_NAME ? 1 : names);

/** What each collection must record, within the limits. `followed` has the least recently used first. */
export function planRecording(
  namespaces: ReadonlyMap<string, KindRef[]>,
  followed: { ref: ObjectRef; usedAt: number }[],
  limits: typeof LIMITS,
): RecordingPlan {
  const { wanted, dropped }: RecordingPlan = { wanted: new Map(), dropped: [] };
  for (const [namespace, kinds] of namespaces) {
    for (const collection of kinds.map((kind) => ({ ...kind, namespace })))
      wanted.set(collectionId(collection), { collection, names: new Set(), all: true });
  }
  let [objects, watches] = [0, 0];
  for (const { ref, usedAt } of followed.toReversed()) {
    const { name, ...collection } = ref;
    const group = wanted.get(collectionId(ref)) ?? { collection, names: new Set<string>(), all: false };
    const cost = group.all ? 0 : watchesFor(group.names.size + 1) - watchesFor(group.names.size);
    if (
      objects < limits.objects &&
      watches + cost <= limits.watches &&
      Date.now() - usedAt < limits.followMs
    ) {
      [objects, watches] = [objects + 1, watches + cost];
      wanted.set(collectionId(ref), { ...group, names: group.names.add(name) });
    } else {
      dropped.push(ref);
    }
  }
  return { wanted, dropped };
}
