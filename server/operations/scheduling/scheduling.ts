import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { NodeFacts, RuntimeClass, SchedulingView, SchedulingFacts } from '#core/api/scheduling.ts';
import { toPointer } from '#core/json/pointer.ts';
import { dig, listAt, objectAt } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import { taintsOn } from '#core/scheduling/evictions.ts';
import { judge, NOT_CONSIDERED } from '#core/scheduling/judge.ts';
import { placementOf, stringsIn, schedulingFactsQuery } from '#core/scheduling/placement.ts';
import { podSpecsIn } from '#core/scheduling/pod-specs.ts';
import { readToleration } from '#core/scheduling/taints.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listPages } from '#server/cluster/resources/objects.ts';

async function readRuntimeClass(client: ClusterClient, name: string): Promise<RuntimeClass> {
  try {
    const { scheduling } = await getObject(client, {
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      name,
    });
    return {
      nodeSelector: Object.fromEntries(stringsIn(objectAt(scheduling, 'nodeSelector'))),
      tolerations: listAt(scheduling, 'tolerations').map(readToleration),
    };
  } catch (error) {
    if (!isFailure(error, 'forbidden', 'not-found', 'bad-request')) throw error;
    const empty = { nodeSelector: {}, tolerations: [] };
    if (error.code !== 'forbidden') return { ...empty, missing: true };
    return { ...empty, problem: `the RuntimeClass ${name}, which you may not read` };
  }
}

/** A Node is some 10 kB, so each page is cut down to what counts before the next is read. */
export async function readSchedulingFacts(
  client: ClusterClient,
  query: { labels?: string; runtimeClass?: string },
  signal?: AbortSignal,
): Promise<SchedulingFacts> {
  const runtimeClass = query.runtimeClass ? await readRuntimeClass(client, query.runtimeClass) : undefined;
  const wanted = new Set([
    ...(query.labels?.split(',') ?? []),
    ...Object.keys(runtimeClass?.nodeSelector ?? {}),
  ]);
  const nodes: NodeFacts[] = [];
  for await (const page of listPages(client, { apiVersion: 'v1', kind: 'Node' }, { pageSize: 500, signal })) {
    for (const node of page) {
      const labels = stringsIn(objectAt(node, 'metadata', 'labels')).filter(([key]) => wanted.has(key));
      nodes.push({
        name: refOf(node).name,
        labels: Object.fromEntries(labels),
        taints: taintsOn(node),
        cordoned: dig(node, 'spec', 'unschedulable') === true,
      });
    }
  }
  return { nodes, runtimeClass };
}

export async function readScheduling(
  client: ClusterClient,
  { podSpec, ...ref }: ObjectRef & { podSpec?: string },
  signal?: AbortSignal,
): Promise<SchedulingView> {
  const object = await getObject(client, ref, signal);
  const steps = podSpecsIn(object).find((found) => podSpec === undefined || toPointer(found) === podSpec);
  if (!steps)
    throw new Failure('invalid', `${describeRef(ref)} has no Pod spec${podSpec ? ` at ${podSpec}` : ''}.`);
  const { nodes, runtimeClass } = await readSchedulingFacts(
    client,
    schedulingFactsQuery(object, steps),
    signal,
  );
  const placement = placementOf(object, steps, runtimeClass);
  return {
    nodes: nodes.map((node) => {
      const { verdict, evictedAfter, findings } = judge(node, placement);
      const reasons = findings
        .filter((finding) => finding.verdict !== 'schedulable')
        .map(({ reason }) => reason);
      return { name: node.name, schedulable: verdict !== 'blocked', reasons, verdict, evictedAfter };
    }),
    notConsidered: [...NOT_CONSIDERED, ...(runtimeClass?.problem ? [runtimeClass.problem] : [])],
  };
}
