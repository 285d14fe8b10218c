import type { KindRef } from '#core/api/common.ts';
import { groupKindOf } from '#core/object/identity.ts';

const CONTROLLER_REVISION = { apiVersion: 'apps/v1', kind: 'ControllerRevision' };

/** Where each kind that `kubectl rollout` restarts and undoes keeps its earlier templates. */
const HISTORY = new Map<string, KindRef>([
  ['apps/Deployment', { apiVersion: 'apps/v1', kind: 'ReplicaSet' }],
  ['apps/StatefulSet', CONTROLLER_REVISION],
  ['apps/DaemonSet', CONTROLLER_REVISION],
]);

export const historyKindOf = (kind: KindRef): KindRef | undefined => HISTORY.get(groupKindOf(kind));

/** Whether a kind can be restarted and rolled back. */
export const rollsOut = (kind: KindRef): boolean => HISTORY.has(groupKindOf(kind));

export const isCronJob = (kind: KindRef): boolean => groupKindOf(kind) === 'batch/CronJob';

const WITH_IMAGES = ['/Pod', '/ReplicationController', 'apps/ReplicaSet', 'batch/CronJob'];

/** The kinds for which setting an image is offered. A Job's template cannot be changed. */
export const takesImages = (kind: KindRef): boolean =>
  rollsOut(kind) || WITH_IMAGES.includes(groupKindOf(kind));
