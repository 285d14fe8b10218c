import type { Health } from '#core/api/health.ts';
import { dig, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { conditionOf, holding } from '#core/readiness/conditions.ts';
import { isObserved, readinessOf } from '#core/readiness/readiness.ts';
import { isOnDelete, isPaused, podCountsOf, statusCount } from '#core/readiness/workloads.ts';
import { countOf } from '#core/words.ts';
import {
  afterGrace,
  type Diagnosis,
  healthy,
  MINUTE,
  progressing,
  sentence,
  suspended,
  WARNING_REASONS,
} from './diagnosis.ts';
import { refusalOf } from './messages.ts';

/** The default progress deadline. The controller stops counting it once a rollout has finished. */
const UNAVAILABLE_GRACE_MS = 10 * MINUTE;

function lacksPods(object: JsonObject): boolean {
  const made = statusCount(object, 'replicas') + statusCount(object, 'currentNumberScheduled');
  return made < (podCountsOf(object)?.wanted ?? 0);
}

/** A Deployment, StatefulSet, DaemonSet or ReplicaSet, by its own status. Its Pods may know more. */
export function diagnoseWorkload(object: JsonObject): Diagnosis {
  const ref = refOf(object);
  if (numberAt(object, 'spec', 'replicas') === 0) return suspended('Scaled to zero', 'It asks for no Pods.');
  const refusal = holding(object, 'ReplicaFailure');
  if (refusal) {
    const { reason = 'FailedCreate', text = reason, since } = refusal;
    return { state: 'failing', reason, since, ...refusalOf(text, ref) };
  }
  // No workload's readiness depends on the time.
  const { state, message } = readinessOf(object, 0);
  const { wanted = 0, updated = 0, available = 0 } = podCountsOf(object) ?? {};
  const explainedBy = lacksPods(object) ? WARNING_REASONS.refused : undefined;
  // With OnDelete there is no rollout to wait for, which says nothing of its Pods.
  if (isOnDelete(object) && available < wanted)
    return { ...progressing('Starting', `Pods available: ${available} of ${wanted}.`), explainedBy };
  if (state === 'ready') return healthy('Healthy', message);
  if (isPaused(object)) return suspended('Paused', 'Nothing rolls out until it is resumed.');

  const counts = `${updated} of ${countOf(wanted, 'Pod')} updated, and ${available} available`;
  if (state === 'failed') {
    return {
      state: 'failing',
      label: 'Stuck',
      reason: 'ProgressDeadlineExceeded',
      message: `Its rollout has passed its deadline, with ${counts}.`,
      since: conditionOf(object, 'Progressing')?.since,
      steps: [{ type: 'events', object: ref }],
    };
  }
  const rolling = progressing('Rolling out', message);
  const availability = conditionOf(object, 'Available');
  if (!availability) return { ...rolling, explainedBy };
  if (availability.status !== 'False' || !isObserved(object)) return rolling;
  const unavailable: Health = {
    state: 'warning',
    label: 'Unavailable',
    reason: availability.reason ?? 'Unavailable',
    message: `Too few of its Pods are available: ${available} of ${wanted}.`,
    since: availability.since,
    steps: [{ type: 'events', object: ref }],
  };
  const deadlineRuns = conditionOf(object, 'Progressing')?.reason === 'ReplicaSetUpdated';
  return deadlineRuns ? rolling : afterGrace(unavailable, UNAVAILABLE_GRACE_MS, rolling);
}

export function diagnoseJob(job: JsonObject): Diagnosis {
  if (holding(job, 'Complete') ?? holding(job, 'SuccessCriteriaMet')) return healthy('Completed');
  const failure = holding(job, 'Failed') ?? holding(job, 'FailureTarget');
  if (!failure) {
    if (dig(job, 'spec', 'suspend') === true) return suspended('Suspended', 'It starts no Pods.');
    return {
      ...progressing('Running'),
      explainedBy: statusCount(job, 'active') === 0 ? WARNING_REASONS.refused : undefined,
    };
  }
  const { reason = 'Failed', text = reason, since } = failure;
  const { name } = refOf(job);
  const attempts = statusCount(job, 'failed');
  const messages: Record<string, string> = {
    BackoffLimitExceeded: `Job ${name} failed${attempts > 1 ? ` ${attempts} times` : ''} and gave up.`,
    DeadlineExceeded: `Job ${name} was stopped at its deadline.`,
  };
  const message = Object.hasOwn(messages, reason)
    ? messages[reason]
    : sentence(`Job ${name} failed: ${text}`);
  return {
    state: 'failing',
    label: 'Failed',
    reason,
    message,
    since,
    steps: [{ type: 'events', object: refOf(job) }],
  };
}

/** Its Jobs say why a run failed, but a history limit or a TTL may have deleted them. */
export function diagnoseCronJob(cronJob: JsonObject): Diagnosis {
  if (dig(cronJob, 'spec', 'suspend') === true) return suspended('Suspended', 'It starts no Jobs.');
  if (listAt(cronJob, 'status', 'active').length > 0) return progressing('Running');
  const scheduled = stringAt(cronJob, 'status', 'lastScheduleTime') ?? '';
  const succeeded = stringAt(cronJob, 'status', 'lastSuccessfulTime') ?? '';
  if (succeeded >= scheduled) return healthy('Scheduled');
  return {
    state: 'warning',
    label: 'Not succeeded',
    reason: 'LastRunNotSucceeded',
    message: 'No success is recorded for its latest run.',
    since: scheduled,
    steps: [{ type: 'events', object: refOf(cronJob) }],
  };
}
