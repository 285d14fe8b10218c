import { type JsonObject, numberAt } from '#core/json/value.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import { holding } from '#core/readiness/conditions.ts';

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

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
  const ready = nodes.filter((node) => holding(node, 'Ready')).length;
  return [
    ...(ready < minNodes ? [`Ready Nodes: ${ready} of ${minNodes}`] : []),
    ...workloads.filter(lacksPods).map((workload) => `an available Pod of ${describeRef(refOf(workload))}`),
  ];
}
