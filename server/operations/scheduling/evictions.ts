import { isDeepStrictEqual } from 'node:util';
import { isFailure } from '#core/api/failure.ts';
import type { NodePod, Toleration } from '#core/api/scheduling.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { runningOnSelector } from '#core/object/selectors.ts';
import { evictionsOf, summarise, taintsOn, warnOfTolerations } from '#core/scheduling/evictions.ts';
import { describeTaint, readToleration } from '#core/scheduling/taints.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';

const isLeaving = (pod: JsonObject): boolean => !!dig(pod, 'metadata', 'deletionTimestamp');

const tolerationsOf = (pod: JsonObject): Toleration[] =>
  listAt(pod, 'spec', 'tolerations').map(readToleration);

export async function listNodePods(client: ClusterClient, node: string): Promise<NodePod[]> {
  const pods = await listObjects(
    client,
    { apiVersion: 'v1', kind: 'Pod' },
    { fieldSelector: runningOnSelector(node) },
  );
  return pods
    .filter((pod) => !isLeaving(pod))
    .map((pod) => {
      const { namespace = '', name } = refOf(pod);
      const tolerations = tolerationsOf(pod);
      return { namespace, name, controller: controllerOf(pod)?.kind, tolerations };
    });
}

async function taintWarning(
  client: ClusterClient,
  before: JsonObject,
  after: JsonObject,
): Promise<string | undefined> {
  const known = new Set(taintsOn(before).map(describeTaint));
  const added = taintsOn(after).filter((taint) => !known.has(describeTaint(taint)));
  if (!added.some(({ effect }) => effect === 'NoExecute')) return undefined;
  try {
    const pods = await listNodePods(client, refOf(after).name);
    return summarise(evictionsOf(pods, taintsOn(before), taintsOn(after)));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return `This evicts every Pod that does not tolerate it. They could not be listed: ${error.message}`;
  }
}

async function tolerationWarning(
  client: ClusterClient,
  before: JsonObject,
  after: JsonObject,
): Promise<string | undefined> {
  const name = stringAt(after, 'spec', 'nodeName');
  const [was, now] = [tolerationsOf(before), tolerationsOf(after)];
  if (!name || isLeaving(after) || isDeepStrictEqual(was, now)) return undefined;
  try {
    return warnOfTolerations(
      taintsOn(await getObject(client, { apiVersion: 'v1', kind: 'Node', name })),
      was,
      now,
    );
  } catch (error) {
    if (!isFailure(error)) throw error;
    const limits = (list: Toleration[]): Toleration[] => list.filter(({ seconds }) => seconds !== undefined);
    if (isDeepStrictEqual(limits(was), limits(now))) return undefined;
    return `A time limit evicts the Pod if its Node has that taint. The Node could not be read: ${error.message}`;
  }
}

/** For the review of any edit, so that what is typed as YAML gets the same warning as what comes from a form. */
export async function evictionWarnings(
  client: ClusterClient,
  before: JsonObject,
  after: JsonObject,
): Promise<string[]> {
  const warn = { '/Node': taintWarning, '/Pod': tolerationWarning }[groupKindOf(after)];
  const warning = await warn?.(client, before, after);
  return warning ? [warning] : [];
}
