import { isFailure } from '#core/api/failure.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { createdAtOf, groupKindOf, refOf, uidOf } from '#core/object/identity.ts';
import { controllerOf, ownerUids } from '#core/object/owner-references.ts';
import { labelSelectorText } from '#core/object/selectors.ts';
import { runsPods } from '#core/object/workload-kinds.ts';
import type { Family } from '#core/summary/pods.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects, listPages } from '#server/cluster/resources/objects.ts';

const POD = { apiVersion: 'v1', kind: 'Pod' };
const BETWEEN: Record<string, typeof POD> = {
  'apps/Deployment': { apiVersion: 'apps/v1', kind: 'ReplicaSet' },
  'batch/CronJob': { apiVersion: 'batch/v1', kind: 'Job' },
};
/** A CronJob may keep thousands of Jobs, and each adds to the selector of its Pods. */
const JOBS_READ = 50;

const createdAt = (object: JsonObject): string => createdAtOf(object) ?? '';
const ownSelector = (object: JsonObject): string => labelSelectorText(objectAt(object, 'spec', 'selector'));

/** An object's Pods, by ownership: a selector alone may match those of another workload. */
export async function readFamily(client: ClusterClient, object: JsonObject): Promise<Family> {
  if (groupKindOf(object) === '/Pod') return { object, between: [], pods: [object] };
  const between = await readBetween(client, object);
  const labelSelector = podSelectorOf({ object, between });
  if (!labelSelector) return { object, between, pods: [] };
  const owners = new Set([object, ...between].map(uidOf));
  const selected = await listObjects(client, POD, { namespace: refOf(object).namespace, labelSelector });
  return { object, between, pods: selected.filter((pod) => ownerUids(pod).some((uid) => owners.has(uid))) };
}

async function readBetween(client: ClusterClient, object: JsonObject): Promise<JsonObject[]> {
  const kind = BETWEEN[groupKindOf(object)];
  if (!kind) return [];
  const owned: JsonObject[] = [];
  const scope = { namespace: refOf(object).namespace, labelSelector: ownSelector(object) };
  for await (const page of listPages(client, kind, scope))
    owned.push(...page.filter((child) => ownerUids(child).includes(uidOf(object))));
  owned.sort((a, b) => createdAt(b).localeCompare(createdAt(a)));
  return kind.kind === 'Job' ? owned.slice(0, JOBS_READ) : owned;
}

/** The workloads above an object, nearest first, as far as they can be read. There are two above a Pod at most. */
export async function readOwners(
  client: ClusterClient,
  object: JsonObject,
  depth = 2,
): Promise<JsonObject[]> {
  const controller = controllerOf(object);
  if (depth === 0 || !controller || !runsPods(controller)) return [];
  try {
    const owner = await getObject(client, controller);
    return [owner, ...(await readOwners(client, owner, depth - 1))];
  } catch (error) {
    if (!isFailure(error)) throw error;
    return [];
  }
}

/** Nothing for a Pod, and for an object that can have no Pods now. */
export function podSelectorOf({ object, between }: Omit<Family, 'pods'>): string | undefined {
  if (!runsPods(refOf(object))) return undefined;
  if (groupKindOf(object) !== 'batch/CronJob') return ownSelector(object) || undefined;
  if (between.length === 0) return undefined;
  return `batch.kubernetes.io/controller-uid in (${between.map(uidOf).join(',')})`;
}
