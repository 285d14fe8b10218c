import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

const isReady = (node: JsonObject): boolean =>
  listAt(node, 'status', 'conditions').some(
    (each) => stringAt(each, 'type') === 'Ready' && stringAt(each, 'status') === 'True',
  );

/** One Pod is enough, since a dead Node keeps a DaemonSet from ever having all of them. */
function lacksPods(workload: JsonObject): boolean {
  const status = (key: string): number => numberAt(workload, 'status', key) ?? 0;
  if (workload.kind !== 'DaemonSet')
    return numberAt(workload, 'spec', 'replicas') !== 0 && status('availableReplicas') === 0;
  // Until its controller has seen it, a DaemonSet seems to want no Pods.
  return (
    status('observedGeneration') === 0 ||
    (status('desiredNumberScheduled') > 0 && status('numberAvailable') === 0)
  );
}

/** What a cluster whose API server answers still lacks before it counts as up. */
export function stillMissing(nodes: JsonObject[], workloads: JsonObject[], minNodes: number): string[] {
  const ready = nodes.filter(isReady).length;
  return [
    ...(ready < minNodes ? [`Ready Nodes: ${ready} of ${minNodes}`] : []),
    ...workloads.filter(lacksPods).map((workload) => `an available Pod of ${describeRef(refOf(workload))}`),
  ];
}
