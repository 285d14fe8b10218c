import type { KindRef } from '#core/api/common.ts';
import { groupKind } from './identity.ts';

const RUN_PODS = new Set([
  '/Pod',
  'apps/Deployment',
  'apps/StatefulSet',
  'apps/DaemonSet',
  'apps/ReplicaSet',
  'batch/Job',
  'batch/CronJob',
]);

/** Whether this is a Pod, or one of Kubernetes' own workloads. */
export function runsPods(ref: KindRef): boolean {
  return RUN_PODS.has(groupKind(ref));
}
