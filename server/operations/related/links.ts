import pMap from 'p-map';
import type { KindRef } from '#core/api/common.ts';
import type { Relation } from '#core/api/related.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { groupKindOf, groupOf, refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf, ownerUids } from '#core/object/owner-references.ts';
import { labelSelectorText } from '#core/object/selectors.ts';
import { type Reference, refId } from '#core/related/reference.ts';
import { kindsReferringTo, referencesOf } from '#core/related/references.ts';
import { RELATIONS } from '#core/related/relations.ts';
import {
  CHILD_KINDS,
  isIdle,
  isStamped,
  KINDS,
  POD_KINDS,
  selectorOf,
  selects,
} from '#core/related/workloads.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { CONCURRENT_KINDS } from '#server/cluster/resources/scan.ts';
import type { Reader, Sought } from './reader.ts';

/** An object one step away. */
export interface Link extends Sought {
  relation: Relation;
  /** The references that make the link, whichever end holds them. */
  references?: Reference[];
  /** Of a selected workload, the Pods that the selector matches. */
  pods?: JsonObject[];
}

type Finder = (reader: Reader, object: JsonObject, wanted: Relation[]) => Promise<Link[]>;

export const linkTo = (object: JsonObject, relation: Relation): Link => ({
  ref: refOf(object),
  object,
  relation,
});

async function listAll<Kind>(
  kinds: Kind[],
  list: (kind: Kind) => Promise<JsonObject[] | undefined>,
): Promise<JsonObject[]> {
  return (await pMap(kinds, list, { concurrency: CONCURRENT_KINDS })).flatMap((objects) => objects ?? []);
}

/** From a Pod up to its Deployment, say. It stops below an owner that cannot be read, and at a static Pod. */
async function workloadOf(reader: Reader, start: JsonObject): Promise<JsonObject> {
  const chain = [start];
  for (let object = start; ; chain.push(object)) {
    const controller = isStamped(object) ? controllerOf(object) : undefined;
    const owner = controller && controller.kind !== 'Node' && (await reader.get(controller)).object;
    if (!owner || uidOf(owner) !== controller.uid || chain.includes(owner)) return object;
    object = owner;
  }
}

/** One link for each workload. Its Pods count too, since they may be of an earlier template or have had a sidecar added. */
async function byWorkload(
  reader: Reader,
  objects: JsonObject[],
  link: (workload: JsonObject, members: JsonObject[]) => Link[],
): Promise<Link[]> {
  const groups = new Map<string, { workload: JsonObject; members: JsonObject[] }>();
  for (const object of objects) {
    if (isStamped(object) && isIdle(object) && controllerOf(object)) continue;
    const workload = await workloadOf(reader, object);
    const group = groups.get(uidOf(workload)) ?? { workload, members: [] };
    group.members.push(object);
    groups.set(uidOf(workload), group);
  }
  return [...groups.values()].flatMap(({ workload, members }) => link(workload, members));
}

const named: Finder = (reader, object, wanted) => {
  const targets = new Map<string, Reference & { references: Reference[] }>();
  for (const reference of referencesOf(object).filter(({ relation }) => wanted.includes(relation))) {
    const key = `${reference.relation} ${refId(reference.to)}`;
    targets.set(key, { ...reference, references: [...(targets.get(key)?.references ?? []), reference] });
  }
  return pMap(
    targets.values(),
    async ({ to, relation, uid, references }) => {
      const sought = await reader.get(to);
      const isAnother = uid && sought.object && uidOf(sought.object) !== uid;
      return { ...sought, relation, references, ...(isAnother && { object: undefined }) };
    },
    { concurrency: CONCURRENT_KINDS },
  );
};

const naming: Finder = async (reader, object, wanted) => {
  const { namespace } = refOf(object);
  const id = refId(refOf(object));
  const referencesFrom = (other: JsonObject): Reference[] =>
    referencesOf(other).filter(
      ({ to, relation }) =>
        relation !== 'owner' && wanted.includes(RELATIONS[relation].inverse) && refId(to) === id,
    );
  const others = await listAll(kindsReferringTo(object), (kind) =>
    kind.crosses ? reader.listEverywhere(kind, namespace) : reader.list(kind, { namespace }),
  );
  const referrers = others.filter((other) => referencesFrom(other).length > 0);
  return byWorkload(reader, referrers, (workload, members) => {
    const references = members.flatMap(referencesFrom);
    return references
      .slice(0, 1)
      .map(({ relation }) => ({ ...linkTo(workload, RELATIONS[relation].inverse), references }));
  });
};

/** No index leads from an owner to what it owns, so an operator's objects are sought among the likely kinds. */
async function childKindsOf(reader: Reader, object: JsonObject): Promise<KindRef[]> {
  const known = CHILD_KINDS[groupKindOf(object)];
  if (known) return [known];
  if (isBuiltIn(object)) return [];
  return [...Object.values(KINDS), ...(await reader.kindsOfGroup(groupOf(refOf(object).apiVersion)))];
}

const children: Finder = async (reader, object) => {
  const { namespace } = refOf(object);
  // An earlier ReplicaSet has no Pods, and a Deployment keeps ten.
  if (groupKindOf(object) === 'apps/ReplicaSet' && isIdle(object)) return [];
  const labelSelector = isBuiltIn(object) ? labelSelectorText(objectAt(object, 'spec', 'selector')) : '';
  const scope = { namespace, labelSelector: labelSelector || undefined };
  const others = await listAll(await childKindsOf(reader, object), (kind) => reader.list(kind, scope));
  return others
    .filter((other) => ownerUids(other).includes(uidOf(object)))
    .map((child) => linkTo(child, 'child'));
};

const services: Finder = async (reader, object) => {
  const { namespace } = refOf(object);
  if (!namespace || podSpecsIn(object).length === 0) return [];
  const all = (await reader.list(KINDS.Service, { namespace })) ?? [];
  return all.filter((service) => selects(service, object)).map((service) => linkTo(service, 'service'));
};

/** Undefined if they could not be read, or if it is no Service with a selector. */
export async function podsSelectedBy(reader: Reader, service: JsonObject): Promise<JsonObject[] | undefined> {
  const labelSelector = labelSelectorText({ matchLabels: selectorOf(service) });
  return labelSelector
    ? reader.list(KINDS.Pod, { namespace: refOf(service).namespace, labelSelector })
    : undefined;
}

const selected: Finder = async (reader, service) => {
  if (Object.keys(selectorOf(service)).length === 0) return [];
  const { namespace } = refOf(service);
  const makers = POD_KINDS.filter((kind) => kind !== KINDS.Pod);
  const templates = await listAll(makers, (kind) => reader.list(kind, { namespace }));
  const pods = new Set(await podsSelectedBy(reader, service));
  const matches = [...templates.filter((template) => selects(service, template)), ...pods];
  return byWorkload(reader, matches, (workload, members) => [
    { ...linkTo(workload, 'selected'), pods: members.filter((each) => each !== workload && pods.has(each)) },
  ]);
};

const FINDERS: [Finder, Relation[]][] = [
  [named, ['owner', 'gateway', 'backend', 'scale-target', 'used']],
  [naming, ['attached-route', 'route', 'autoscaler', 'user']],
  [children, ['child']],
  [services, ['service']],
  [selected, ['selected']],
];

/** The objects that stand in one of these relations to this one. */
export async function linksOf(reader: Reader, object: JsonObject, wanted: Relation[]): Promise<Link[]> {
  const finders = FINDERS.filter(([, gives]) => gives.some((relation) => wanted.includes(relation)));
  return (await Promise.all(finders.map(([find]) => find(reader, object, wanted)))).flat();
}
