import type { Health } from '#core/api/health.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { type Condition, conditionOf, holding } from '#core/readiness/conditions.ts';
import { isObserved } from '#core/readiness/readiness.ts';
import {
  afterGrace,
  type Diagnosis,
  healthy,
  MINUTE,
  progressing,
  sentence,
  suspended,
} from './diagnosis.ts';

const BAD_IF_TRUE = ['Stalled', 'Failed', 'Degraded'];
const BAD_UNLESS_TRUE = ['Ready', 'Available', 'Healthy', 'Synced', 'Succeeded', 'Accepted', 'Programmed'];

/** Conditions have no common way to tell "not yet" from "no", so the words of the reason decide. */
const FAILED = /fail|error|invalid|denied|exceeded|timeout/i;
const UNDER_WAY =
  /progress|pending|wait|creating|updating|provisioning|initializing|starting|reconciling|issuing|dependency/i;
const WORK_GRACE_MS = 10 * MINUTE;
/** A new Application's objects are missing until its first sync begins. */
const FIRST_SYNC_GRACE_MS = MINUTE;

function problemOf(type: string, { status, reason, text, since }: Condition): Health {
  const label = BAD_IF_TRUE.includes(type) ? type : `Not ${type.toLowerCase()}`;
  return {
    state: type === 'Degraded' ? 'warning' : 'failing',
    label,
    reason: reason || type,
    message: sentence(text || `Its condition ${type} is ${status}`),
    since,
  };
}

/** The rule for any kind that has none of its own. Nothing, if the object has no condition that it knows. */
export function diagnoseByConditions(object: JsonObject): Diagnosis | undefined {
  if (dig(object, 'spec', 'suspend') === true || dig(object, 'spec', 'paused') === true)
    return suspended('Suspended', 'Its controller leaves it alone.');
  if (listAt(object, 'status', 'conditions').length === 0) return undefined;

  const known = [...BAD_IF_TRUE, ...BAD_UNLESS_TRUE].flatMap((type) => {
    const condition = conditionOf(object, type);
    return condition ? [{ type, condition }] : [];
  });
  const unmet = known.filter(
    ({ type, condition }) => (condition.status === 'True') === BAD_IF_TRUE.includes(type),
  );
  const failure = unmet.find(({ type, condition: { status, reason = '' } }) => {
    if (BAD_IF_TRUE.includes(type) || FAILED.test(reason)) return true;
    return (
      status === 'False' &&
      !UNDER_WAY.test(reason) &&
      !holding(object, 'Reconciling') &&
      !holding(object, 'Issuing')
    );
  });
  if (failure) return problemOf(failure.type, failure.condition);

  const [waiting] = unmet;
  if (waiting) {
    const problem = problemOf(waiting.type, waiting.condition);
    const working = progressing('Progressing', problem.message);
    // A run, such as a pipeline's, has not succeeded for as long as it takes.
    return waiting.type === 'Succeeded'
      ? working
      : afterGrace({ ...problem, state: 'warning' }, WORK_GRACE_MS, working);
  }
  if (!isObserved(object) || holding(object, 'Reconciling')) return progressing('Progressing');
  return known.length > 0 ? healthy('Ready') : undefined;
}

/** For the kinds that report in `status.health`, and whose conditions are only ever errors and warnings. */
export function diagnoseByReportedHealth(object: JsonObject): Diagnosis | undefined {
  const failing = (label: string, reason: string, text: string, since?: string): Health => ({
    state: 'failing',
    label,
    reason,
    message: sentence(text),
    since,
  });
  const error = listAt(object, 'status', 'conditions').find((each) =>
    stringAt(each, 'type')?.endsWith('Error'),
  );
  if (error) {
    const type = stringAt(error, 'type') ?? '';
    return failing('Failed', type, stringAt(error, 'message') ?? type, stringAt(error, 'lastTransitionTime'));
  }
  const sync = dig(object, 'status', 'operationState');
  const synced = stringAt(object, 'status', 'sync', 'status') === 'Synced';
  if (!synced && FAILED.test(stringAt(sync, 'phase') ?? ''))
    return failing(
      'Sync failed',
      'SyncFailed',
      stringAt(sync, 'message') ?? 'Its latest sync failed',
      stringAt(sync, 'finishedAt'),
    );

  const reported = dig(object, 'status', 'health');
  const status = stringAt(reported, 'status');
  if (status === 'Healthy') return healthy();
  if (status === 'Suspended') return suspended(status, 'Some of its objects are suspended.');
  const since = stringAt(reported, 'lastTransitionTime');
  if (status === 'Missing') {
    const missing = failing(status, status, 'Objects that it should deploy are not in the cluster', since);
    if (stringAt(sync, 'phase') === 'Running') return progressing('Syncing', missing.message);
    return since ? afterGrace(missing, FIRST_SYNC_GRACE_MS, progressing(status, missing.message)) : missing;
  }
  if (status !== 'Degraded') return status === undefined ? undefined : progressing(status);
  return failing(status, status, stringAt(reported, 'message') ?? 'Some of its objects are failing', since);
}
