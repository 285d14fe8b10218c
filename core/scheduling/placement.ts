import type { RuntimeClass } from '#core/api/scheduling.ts';
import { type Steps, valueAtSteps } from '#core/json/pointer.ts';
import { dig, type Json, type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';
import {
  type PodToleration,
  withClassTolerations,
  withDaemonTolerations,
  withDefaultTolerations,
} from './injected.ts';
import { readTerm, type Term } from './node-affinity.ts';
import { readToleration } from './taints.ts';

/** What decides where the Pods of one spec go, once Kubernetes has added its part. */
export interface Placement {
  tolerations: PodToleration[];
  nodeSelector: [key: string, value: string][];
  /** Absent without a required node affinity. */
  terms?: Term[];
  /** A template's `nodeName`, which passes the scheduler by. */
  pinnedTo?: string;
  /** A DaemonSet's controller chooses the Nodes itself. */
  daemon?: boolean;
  /** The name of a RuntimeClass that does not exist. */
  missingClass?: string;
}

const REQUIRED = ['affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'];

export function stringsIn(map: JsonObject): [string, string][] {
  return Object.entries(map).map(([key, value]) => [key, stringAt(value) ?? '']);
}

export function placementOf(object: JsonObject, steps: Steps, runtimeClass?: RuntimeClass): Placement {
  const spec = valueAtSteps(object, steps);
  const written: Placement = {
    tolerations: listAt(spec, 'tolerations').map(readToleration),
    nodeSelector: stringsIn(objectAt(spec, 'nodeSelector')),
    terms: dig(spec, ...REQUIRED) ? listAt(spec, ...REQUIRED, 'nodeSelectorTerms').map(readTerm) : undefined,
  };
  const kind = groupKindOf(object);
  // A Pod has been through admission, and its `nodeName` is the scheduler's answer.
  if (kind === '/Pod') return written;
  const daemon = kind === 'apps/DaemonSet';
  const created = daemon
    ? withDaemonTolerations(written.tolerations, dig(spec, 'hostNetwork') === true)
    : written.tolerations;
  return {
    ...written,
    tolerations: withClassTolerations(withDefaultTolerations(created), runtimeClass),
    nodeSelector: [...written.nodeSelector, ...Object.entries(runtimeClass?.nodeSelector ?? {})],
    pinnedTo: stringAt(spec, 'nodeName') || undefined,
    daemon,
    missingClass: runtimeClass?.missing ? stringAt(spec, 'runtimeClassName') : undefined,
  };
}

/** The query for all that judging this Pod spec needs from the cluster. */
export function schedulingFactsQuery(
  object: JsonObject,
  steps: Steps,
): { labels: string; runtimeClass?: string } {
  const { nodeSelector, terms = [] } = placementOf(object, steps);
  const keys = [...nodeSelector.map(([key]) => key), ...terms.flat().map(({ key }) => key)];
  const spec: Json | undefined = groupKindOf(object) === '/Pod' ? undefined : valueAtSteps(object, steps);
  return {
    labels: [...new Set(keys)].toSorted().join(','),
    runtimeClass: stringAt(spec, 'runtimeClassName') || undefined,
  };
}
