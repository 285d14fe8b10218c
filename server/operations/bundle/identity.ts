import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import {
  applySetId,
  bundleNameOf,
  ID_LABEL,
  labellers,
  namespacesTouched,
  namedManagers,
  parentRef,
  PART_OF,
  RECORD,
} from '#core/bundle/apply-set.ts';
import type { Member } from '#core/bundle/members.ts';
import { namespacesOf } from '#core/bundle/target.ts';
import type { JsonObject } from '#core/json/value.ts';
import { labelOf, refOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { findObject, type Run, unlessForbidden } from './run.ts';

/** The metadata of the records in the cluster. A user who may not list them all gets those of the `nearby` namespaces. */
export async function findRecords(
  client: ClusterClient,
  nearby: string[],
  labelSelector = ID_LABEL,
): Promise<JsonObject[]> {
  const listIn = (namespace?: string): Promise<JsonObject[] | undefined> =>
    listObjects(client, RECORD, { namespace, labelSelector, metadataOnly: true }).catch(unlessForbidden);
  const found =
    (await listIn()) ??
    (await Promise.all([...new Set([client.namespace, ...nearby])].map(listIn))).flatMap(
      (each) => each ?? [],
    );
  return found.filter(bundleNameOf);
}

/**
 * Where a bundle is recorded: at `asked`, unless its members belong to a record of that name elsewhere.
 * A copy for another namespace may share an object with the original, and must not prune it. So the other record counts only if
 * - it covers every namespace of the members, and
 * - it has one of those that are in the namespace asked for, if any are.
 */
export async function locateRecord(
  { client, options }: Run,
  asked: ObjectRef,
  members: Member[],
): Promise<ObjectRef> {
  // Forcing moves members to a new record, and a script that names its record must not prune another.
  const isMeant = options.forceConflicts || (options.enforceNamespace && options.prune);
  if (isMeant || (await findObject(client, asked))) return asked;
  const refs = members.map(({ ref }) => ref);
  const namespaces = namespacesOf(refs);
  const candidates = (await findRecords(client, namespaces))
    .filter((record) => refOf(record).name === asked.name)
    .filter((record) => namespaces.every((each) => namespacesTouched(record).includes(each)))
    .map(refOf);
  if (candidates.length === 0) return asked;
  const local = refs.filter(({ namespace }) => namespace === asked.namespace);
  const namespaced = refs.filter(({ namespace }) => namespace);
  for (const ref of [local, namespaced].find((each) => each.length > 0) ?? refs) {
    const live = await findObject(client, ref).catch(unlessForbidden);
    const found = live && candidates.find((each) => applySetId(each) === labelOf(live, PART_OF));
    if (found) return found;
  }
  return asked;
}

/** The bundle that an object's label names. Without `exists`, it has been deleted. */
async function bundleOf(
  { client, options }: Run,
  live: JsonObject,
): Promise<{ name?: string; namespace?: string; exists: boolean } | undefined> {
  const id = labelOf(live, PART_OF);
  const nearby = [options.namespace || client.namespace, ...namespacesOf([refOf(live)])];
  const [record] = await findRecords(client, nearby, `${ID_LABEL}=${id}`);
  if (record) return { name: bundleNameOf(record), namespace: refOf(record).namespace, exists: true };

  // The id is a digest of the record's name and namespace, so a guess at those can be checked.
  const kind = { apiVersion: 'v1', kind: 'Namespace' };
  const all = (await listObjects(client, kind, { metadataOnly: true }).catch(unlessForbidden)) ?? [];
  const places = [client.namespace, ...nearby, ...all.map((each) => refOf(each).name)];
  const guess = namedManagers(live)
    .flatMap(({ name }) => places.map((namespace) => ({ name, namespace })))
    .find(({ name, namespace }) => applySetId(parentRef(name, namespace)) === id);
  if (!guess) return undefined;
  const exists = await findObject(client, parentRef(guess.name, guess.namespace)).then(
    Boolean,
    (error: unknown) => unlessForbidden(error) ?? true,
  );
  return { ...guess, exists };
}

/** Throws if the object belongs to another bundle. Returns the managers of those that it has left, whose fields are free to take. */
export async function assertFreeToJoin(run: Run, live: JsonObject): Promise<string[]> {
  const { options, partOf } = run;
  const others = namedManagers(live).flatMap(({ manager }) => (manager === run.manager ? [] : manager));
  const isElsewhere = partOf && (labelOf(live, PART_OF) ?? partOf) !== partOf;
  // A named bundle labels all that it has.
  if (!isElsewhere || options.forceConflicts) return others.filter((each) => !labellers(live).includes(each));

  const other = await bundleOf(run, live);
  if (other && !other.exists) return others;
  const whose = other
    ? `another bundle: ${other.name}, recorded in the namespace ${other.namespace}. Apply it under that name and namespace, or force`
    : `another bundle or ApplySet, whose record was not found (${PART_OF}: ${labelOf(live, PART_OF)}). Force`;
  throw new Failure('invalid', `It belongs to ${whose} conflicts to move it.`);
}
