import type { RuntimeClass, Toleration } from '#core/api/scheduling.ts';
import { type Steps, valueAtSteps } from '#core/json/pointer.ts';
import { dig, type Json, type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { readTerm, type Term } from './node-affinity.ts';
import { readToleration } from './taints.ts';

export interface PodToleration extends Toleration {
  /** Who gives it to the Pod, if it is not in the manifest. */
  addedBy?: string;
}

/** What decides where the Pods of one spec go, once Kubernetes has added its part. */
export interface Placement {
  tolerations: PodToleration[];
  nodeSelector: [key: string, value: string][];
  /** Absent without a required node affinity. */
  terms?: Term[];
  /** A template's `nodeName`, which passes the scheduler by. */
  pinnedTo?: string;
}

const REQUIRED = ['affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution'];
const OUTAGES = ['not-ready', 'unreachable'];
const DAEMON_CONDITIONS = ['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'];
const OUTAGE_SECONDS = 300;

function builtIn(condition: string, effect: string, addedBy: string): PodToleration {
  return { key: `node.kubernetes.io/${condition}`, operator: 'Exists', value: '', effect, addedBy };
}

/** The controller overwrites an entry that differs only in its time limit. */
function withDaemonTolerations(given: PodToleration[], hostNetwork: boolean): PodToleration[] {
  const by = 'the DaemonSet controller';
  const conditions = [...DAEMON_CONDITIONS, ...(hostNetwork ? ['network-unavailable'] : [])];
  const added = [
    ...OUTAGES.map((condition) => builtIn(condition, 'NoExecute', by)),
    ...conditions.map((condition) => builtIn(condition, 'NoSchedule', by)),
  ];
  const twins = (a: Toleration, b: Toleration): boolean =>
    a.key === b.key && a.effect === b.effect && a.operator === b.operator && a.value === b.value;
  return [
    ...given.map((own) => added.find((other) => twins(own, other) && own.seconds !== undefined) ?? own),
    ...added.filter((other) => !given.some((own) => twins(own, other))),
  ];
}

/** Admission looks only at key and effect, so an entry that matches no real taint still keeps its default out. */
function withDefaultTolerations(given: PodToleration[]): PodToleration[] {
  const missing = OUTAGES.map((condition) => builtIn(condition, 'NoExecute', 'admission')).filter(
    (outage) =>
      !given.some(
        ({ key, effect }) => ['', outage.key].includes(key) && ['', outage.effect].includes(effect),
      ),
  );
  return [...given, ...missing.map((outage) => ({ ...outage, seconds: OUTAGE_SECONDS }))];
}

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
  const created =
    kind === 'apps/DaemonSet'
      ? withDaemonTolerations(written.tolerations, dig(spec, 'hostNetwork') === true)
      : written.tolerations;
  const fromClass = (runtimeClass?.tolerations ?? []).map((each) => ({
    ...each,
    addedBy: 'its RuntimeClass',
  }));
  return {
    ...written,
    tolerations: [...withDefaultTolerations(created), ...fromClass],
    nodeSelector: [...written.nodeSelector, ...Object.entries(runtimeClass?.nodeSelector ?? {})],
    pinnedTo: stringAt(spec, 'nodeName') || undefined,
  };
}

/** The query for all that judging this Pod spec needs from the cluster. */
export function surroundingsQuery(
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
