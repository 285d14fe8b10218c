import type { Health } from '#core/api/health.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { ObjectEvent } from '#core/api/lifecycle.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { diagnoseByConditions, diagnoseByReportedHealth } from './conditions.ts';
import {
  afterGrace,
  type Diagnosis,
  healthAt,
  MINUTE,
  needsAttention,
  progressing,
  sentence,
  WARNING_REASONS,
} from './diagnosis.ts';
import { diagnoseClaim, diagnoseNode } from './infrastructure.ts';
import { missingIn, refusalOf } from './messages.ts';
import { diagnosePod } from './pod.ts';
import { diagnoseCronJob, diagnoseJob, diagnoseWorkload } from './workloads.ts';

const BY_KIND: Record<string, (object: JsonObject) => Diagnosis | undefined> = {
  '/Pod': diagnosePod,
  '/Node': diagnoseNode,
  '/PersistentVolumeClaim': diagnoseClaim,
  'apps/Deployment': diagnoseWorkload,
  'apps/StatefulSet': diagnoseWorkload,
  'apps/DaemonSet': diagnoseWorkload,
  'apps/ReplicaSet': diagnoseWorkload,
  'batch/Job': diagnoseJob,
  'batch/CronJob': diagnoseCronJob,
  'argoproj.io/Application': diagnoseByReportedHealth,
};

/** Counted from `deletionTimestamp`, which for a Pod is already the end of its grace period. */
const DELETION_GRACE_MS = MINUTE;
/** A namespace first deletes all that is in it. */
const NAMESPACE_DELETION_GRACE_MS = 5 * MINUTE;

function diagnoseDeletion(object: JsonObject, since: string): Diagnosis {
  const ref = refOf(object);
  const finalizers = listAt(object, 'metadata', 'finalizers').filter((each) => typeof each === 'string');
  const isNamespace = groupKindOf(object) === '/Namespace';
  const problem: Health = { state: 'warning', label: 'Stuck deleting', reason: 'Terminating', since };
  if (finalizers.length > 0) {
    problem.message = `Its deletion waits for the finalizer${finalizers.length > 1 ? 's' : ''} ${listOf(finalizers)}.`;
    problem.steps = [{ type: 'edit', object: ref, field: 'finalizers', pointer: '/metadata/finalizers' }];
  } else {
    const blocker = listAt(object, 'status', 'conditions').findLast(
      (each) => stringAt(each, 'status') === 'True',
    );
    const said = isNamespace && stringAt(blocker, 'message');
    problem.message = said ? sentence(said) : 'Its deletion has not finished.';
    problem.steps = [{ type: 'events', object: ref }];
  }
  return afterGrace(
    problem,
    isNamespace ? NAMESPACE_DELETION_GRACE_MS : DELETION_GRACE_MS,
    progressing('Deleting'),
  );
}

/** Nothing for an object that does not say how it is, such as a ConfigMap. */
export function diagnose(object: JsonObject): Diagnosis | undefined {
  const deleted = stringAt(object, 'metadata', 'deletionTimestamp');
  if (deleted) return diagnoseDeletion(object, deleted);
  return (BY_KIND[groupKindOf(object)] ?? diagnoseByConditions)(object);
}

export type Warning = Pick<ObjectEvent, 'reason' | 'message' | 'lastSeen'>;

/** The reasons that any diagnosis is `explainedBy`. No other event need be kept. */
export const EXPLAINING = new Set(Object.values(WARNING_REASONS).flat());

/** A controller that is still refused tries again, and says so, at least this often. */
const WARNING_LIFE_MS = 20 * MINUTE;

function withFailedProbe(health: Health, { probes = [] }: Diagnosis, warnings: Warning[]): Health {
  for (const { message: said } of warnings) {
    const probe = probes.find(({ event }) => said.toLowerCase().startsWith(event));
    if (!probe) continue;
    const detail = said.replace(/^[^:]*:?/, '').trim();
    return {
      ...health,
      message: sentence(detail ? `${probe.message}: ${detail}` : probe.message),
      steps: probe.steps,
    };
  }
  return health;
}

/** Some causes show only in an event, such as a volume whose ConfigMap is missing. */
export function judge(
  diagnosis: Diagnosis,
  object: ObjectRef,
  warnings: readonly Warning[],
  now: number,
): Health {
  const health = healthAt(diagnosis, now);
  const recent = warnings
    .filter(({ lastSeen }) => now - Date.parse(lastSeen) < WARNING_LIFE_MS)
    .toSorted((a, b) => b.lastSeen.localeCompare(a.lastSeen));
  const warning = recent.find(({ reason }) => diagnosis.explainedBy?.includes(reason));
  if (!warning) return needsAttention(health) ? withFailedProbe(health, diagnosis, recent) : health;

  const { reason, message } = warning;
  const found = { state: 'failing', reason, since: diagnosis.since } as const;
  if (reason === 'FailedCreate') return { ...found, ...refusalOf(message, object) };
  const missing = missingIn(message, 'It', object.namespace);
  if (missing) return { ...found, ...missing };
  // A mount often fails once or twice on the way to a good start, so that alone ends no grace.
  if (object.kind === 'Pod' && health.state === 'progressing') return health;
  return {
    ...found,
    state: 'warning',
    label: diagnosis.state === 'progressing' ? 'Unbound' : diagnosis.label,
    message: sentence(message),
    steps: [{ type: 'events', object }],
  };
}

/** By the object alone, and its events if they are given. A workload's Pods may know more: see `findProblems`. */
export function healthOf(
  object: JsonObject,
  now: number,
  events: readonly Warning[] = [],
): Health | undefined {
  const diagnosis = diagnose(object);
  return diagnosis && judge(diagnosis, refOf(object), events, now);
}

/** As `healthOf`. Every Pod has a health. */
export function podHealth(pod: JsonObject, now: number, events: readonly Warning[] = []): Health {
  return judge(diagnose(pod) ?? diagnosePod(pod), refOf(pod), events, now);
}

/** What a problem says of its object. */
export const healthIn = ({ state, label, reason, message, since }: Health): Health => ({
  state,
  label,
  reason,
  message,
  since,
});
