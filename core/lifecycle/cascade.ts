import type { KindRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import type { Casualties } from '#core/api/lifecycle.ts';
import { type JsonObject, listAt } from '#core/json/value.ts';
import { groupOf, refOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import type { Finalizer } from '#core/reconcilers/tool.ts';
import { reconcilerTypeOf, TOOLS } from '#core/reconcilers/tools.ts';

const MOST_EXAMPLES = 3;

/** The objects that a deletion could reach. Metadata is enough, except for a kind that prunes. */
export type Census = { resource: Resource; objects: JsonObject[] }[];

export interface Casualty {
  object: JsonObject;
  cause: Casualties['cause'];
}

function byOwner(objects: JsonObject[]): Map<string, JsonObject[]> {
  const owned = new Map<string, JsonObject[]>();
  for (const object of objects) {
    for (const uid of ownerUids(object)) {
      if (!owned.get(uid)?.push(object)) owned.set(uid, [object]);
    }
  }
  return owned;
}

/** Whether deleting an object of this kind can delete what it applied, in any namespace. */
export const prunes = (kind: KindRef): boolean => reconcilerTypeOf(kind)?.prunes !== undefined;

/** Everything that goes when `root` is deleted, however indirectly, nearest first. */
export function cascade(root: JsonObject, census: Census): Casualty[] {
  const everything = census.flatMap(({ objects }) => objects);
  const owned = byOwner(everything);
  const going = new Map<string, Casualty>([[uidOf(root), { object: root, cause: 'owned' }]]);
  const add = (cause: Casualty['cause'], objects: JsonObject[] = []): void => {
    for (const object of objects) if (!going.has(uidOf(object))) going.set(uidOf(object), { object, cause });
  };

  // A Map's iterator also visits what is added on the way.
  for (const [uid, { object }] of going) {
    const { apiVersion, kind, name } = refOf(object);
    if (apiVersion === 'v1' && kind === 'Namespace') {
      add(
        'contained',
        everything.filter((each) => refOf(each).namespace === name),
      );
    }
    if (groupOf(apiVersion) === 'apiextensions.k8s.io') {
      add(
        'defined',
        census.find(({ resource }) => `${resource.plural}.${groupOf(resource.apiVersion)}` === name)?.objects,
      );
    }
    add('pruned', reconcilerTypeOf({ apiVersion, kind })?.prunes?.(object, everything));
    // The garbage collector keeps an object for as long as one of its owners is left.
    add(
      'owned',
      owned.get(uid)?.filter((each) => ownerUids(each).every((owner) => going.has(owner))),
    );
  }
  return [...going.values()].slice(1);
}

export function tally(casualties: Casualty[]): Casualties[] {
  const groups = new Map<string, Casualties>();
  for (const { object, cause } of casualties) {
    const ref = refOf(object);
    const key = `${cause} ${ref.apiVersion} ${ref.kind}`;
    const group = groups.get(key) ?? {
      apiVersion: ref.apiVersion,
      kind: ref.kind,
      cause,
      count: 0,
      examples: [],
    };
    if (++group.count <= MOST_EXAMPLES) group.examples.push(ref);
    groups.set(key, group);
  }
  return [...groups.values()];
}

export function finalizersOf(object: JsonObject): string[] {
  return listAt(object, 'metadata', 'finalizers').filter((name) => typeof name === 'string');
}

const FAR_REACHING: Finalizer[] = [
  ...TOOLS.flatMap(({ finalizers = [] }) => finalizers),
  {
    kind: 'PersistentVolumeClaim',
    finalizer: 'kubernetes.io/pvc-protection',
    warning:
      'A volume and its data go with their PersistentVolumeClaim, unless the reclaim policy is Retain.',
  },
];

/** What a count of the objects that go does not say. */
export function deletionWarnings(going: JsonObject[]): string[] {
  const farReaching = FAR_REACHING.filter(({ kind, finalizer }) =>
    going.some(
      (object) => object.kind === kind && finalizersOf(object).some((name) => name.startsWith(finalizer)),
    ),
  );
  return farReaching.map(({ warning }) => warning);
}
