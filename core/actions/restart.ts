import { Failure } from '#core/api/failure.ts';
import { type JsonObject, numberAt, stringAt, withValue } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { RESTARTED_AT } from '#core/object/well-known.ts';
import { isOnDelete, isPaused } from '#core/readiness/workloads.ts';
import { rollsOut } from './kinds.ts';

const MARK = ['spec', 'template', 'metadata', 'annotations', RESTARTED_AT];

/** Why `kubectl rollout` would refuse. `done` is as "restarted". */
export function rolloutObstacle(object: JsonObject, done: string): string | undefined {
  const ref = refOf(object);
  if (!rollsOut(ref))
    return `${nameOf(ref)} cannot be ${done}: only a Deployment, a StatefulSet or a DaemonSet can.`;
  return isPaused(object)
    ? `${nameOf(ref)} cannot be ${done} while its rollouts are paused (spec.paused). Resume them first.`
    : undefined;
}

/** A time as kubectl writes it, to the second. */
export const restartTime = (now: Date): string => now.toISOString().replace(/\.\d+/, '');

/** The manifest with kubectl's mark of a restart: any change to the template replaces the Pods. */
export function restarted(manifest: JsonObject, at: string): JsonObject {
  const obstacle = rolloutObstacle(manifest, 'restarted');
  if (obstacle) throw new Failure('invalid', obstacle);
  return withValue(manifest, MARK, at);
}

/** Says so if a restart is written in vain. */
export function restartCautions(live: JsonObject, at: string): string[] {
  if (stringAt(live, ...MARK) === at)
    return [`It was already restarted at ${at}, and is not restarted again.`];
  if (numberAt(live, 'spec', 'replicas') === 0) return ['Nothing restarts, as it is scaled to 0.'];
  return isOnDelete(live)
    ? ['Nothing restarts by itself, as its strategy is OnDelete. Delete its Pods.']
    : [];
}
