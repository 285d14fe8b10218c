import type { Readiness } from '#core/api/rollout.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { holding } from './conditions.ts';
import { readinessOf } from './readiness.ts';
import { failed, progressing, ready } from './verdicts.ts';

/** A Job, or a Pod that is not started again. */
export const runsToCompletion = (object: JsonObject): boolean =>
  groupKindOf(object) === 'batch/Job' ||
  (groupKindOf(object) === '/Pod' && (stringAt(object, 'spec', 'restartPolicy') ?? 'Always') !== 'Always');

/** As `readinessOf`, for someone who needs the work done: a Job that is still running is not ready. */
export function completionOf(object: JsonObject, now: number): Readiness {
  const readiness = readinessOf(object, now);
  if (!runsToCompletion(object)) return readiness;
  if (holding(object, 'Complete') || stringAt(object, 'status', 'phase') === 'Succeeded')
    return ready('Completed.');
  const failure = holding(object, 'Failed');
  if (failure) return failed(failure.text ?? 'It ended in failure.');
  return readiness.state === 'ready' ? progressing(`${readiness.message} It has not completed.`) : readiness;
}
