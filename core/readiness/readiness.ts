import type { Readiness, RolloutView } from '#core/api/rollout.ts';
import { dig, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { createdAtOf, groupKindOf } from '#core/object/identity.ts';
import { conditionOf, holding } from './conditions.ts';
import { failed, progressing, ready, UNSEEN } from './verdicts.ts';
import {
  daemonSet,
  deployment,
  hasEarlierPods,
  isOnDelete,
  isPaused,
  ON_DELETE,
  podCountsOf,
  replicaSet,
  statefulSet,
} from './workloads.ts';

/** How long a new Pod may find no Node before that counts as a failure. */
const SCHEDULING_GRACE_MS = 15_000;

type Rule = (object: JsonObject, now: number) => Readiness;

const BY_KIND: Record<string, Rule> = {
  'apps/Deployment': deployment,
  'apps/StatefulSet': statefulSet,
  'apps/DaemonSet': daemonSet,
  'apps/ReplicaSet': replicaSet,
  'batch/Job': job,
  'apiextensions.k8s.io/CustomResourceDefinition': definition,
  '/Pod': pod,
  '/PersistentVolumeClaim': (claim) =>
    stringAt(claim, 'status', 'phase') === 'Bound' ? ready('Bound.') : progressing('Not yet bound.'),
  '/Service': (service) =>
    stringAt(service, 'spec', 'type') === 'LoadBalancer' && !stringAt(service, 'spec', 'clusterIP')
      ? progressing('It has no cluster IP yet.')
      : ready(),
};

/** Whether an object has become what its spec asks for, by the rules of kstatus, which Flux waits on too. */
export function readinessOf(object: JsonObject, now: number): Readiness {
  if (dig(object, 'metadata', 'deletionTimestamp'))
    return { state: 'terminating', message: 'It is being deleted.' };
  if (!isObserved(object)) return UNSEEN;
  const stalled = holding(object, 'Stalled');
  if (stalled) return failed(stalled.text ?? 'Stalled.');
  const reconciling = holding(object, 'Reconciling');
  if (reconciling) return progressing(reconciling.text ?? 'Reconciling.');
  return (BY_KIND[groupKindOf(object)] ?? byReadyCondition)(object, now);
}

/** What became of a write. Under OnDelete kstatus has nothing to wait for, though no Pod may have the write. */
export function rolloutOf(object: JsonObject, now: number): Pick<RolloutView, 'readiness' | 'held'> {
  const readiness = readinessOf(object, now);
  const counts = podCountsOf(object);
  if (!counts || !isObserved(object) || readiness.state === 'terminating') return { readiness };
  if (readiness.state === 'progressing' && isPaused(object)) return { readiness, held: true };
  if (!isOnDelete(object)) return { readiness };
  if (hasEarlierPods(object)) return { readiness: progressing(ON_DELETE), held: true };
  const { available, wanted } = counts;
  const verdict = available < wanted ? progressing : ready;
  return { readiness: verdict(`Pods available: ${available} of ${wanted}.`) };
}

/** Old Pods count as ready, so a workload's counts can be full while its new Pods fail. */
export function openRolloutOf(object: JsonObject, now: number): 'unfinished' | 'failed' | undefined {
  if (!podCountsOf(object)) return undefined;
  const { state } = readinessOf(object, now);
  if (state === 'progressing') return 'unfinished';
  return state === 'failed' ? state : undefined;
}

/** False while the status is known to describe an earlier spec. */
export function isObserved(object: JsonObject): boolean {
  const generation = numberAt(object, 'metadata', 'generation');
  const observed = numberAt(object, 'status', 'observedGeneration');
  return generation === undefined || observed === undefined || observed === generation;
}

function byReadyCondition(object: JsonObject): Readiness {
  const condition = conditionOf(object, 'Ready');
  if (!condition) return ready();
  return condition.status === 'True' ? ready('Ready.') : progressing(condition.text ?? 'Not ready.');
}

function pod(object: JsonObject, now: number): Readiness {
  const phase = stringAt(object, 'status', 'phase');
  if (phase === 'Succeeded') return ready('Completed.');
  // kstatus calls this Current, as nothing more will happen, but to someone waiting for the Pod it is a failure.
  if (phase === 'Failed') return failed('It ended in failure.');
  if (phase === 'Running' && holding(object, 'Ready')) return ready('Ready.');
  const crashing = listAt(object, 'status', 'containerStatuses').some(
    (container) => stringAt(container, 'state', 'waiting', 'reason') === 'CrashLoopBackOff',
  );
  if (crashing) return failed('A container keeps crashing.');
  const age = now - Date.parse(createdAtOf(object) ?? '');
  if (conditionOf(object, 'PodScheduled')?.reason === 'Unschedulable' && age >= SCHEDULING_GRACE_MS)
    return failed('No Node can take it.');
  return progressing(phase === 'Running' ? 'Running, but not ready.' : 'Not yet running.');
}

/** A Job is ready once it has started, since it may be meant to run for long. */
function job(object: JsonObject): Readiness {
  if (holding(object, 'Complete')) return ready('Completed.');
  const failure = holding(object, 'Failed');
  if (failure) return failed(failure.text ?? 'It ended in failure.');
  if (holding(object, 'Suspended') && dig(object, 'spec', 'suspend') === true) return ready('Suspended.');
  return stringAt(object, 'status', 'startTime') ? ready('Running.') : progressing('Not yet started.');
}

function definition(object: JsonObject): Readiness {
  const names = conditionOf(object, 'NamesAccepted');
  if (names?.status === 'False') return failed(names.text ?? 'Its names were not accepted.');
  const established = conditionOf(object, 'Established');
  if (established?.status === 'True') return ready('Established.');
  if (established?.status === 'False' && established.reason !== 'Installing')
    return failed(established.text ?? 'It was not established.');
  return progressing('Not yet established.');
}
