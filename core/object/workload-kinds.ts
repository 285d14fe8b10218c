import type { KindRef } from '#core/api/common.ts';
import { groupOf } from './identity.ts';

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
export function runsPods({ apiVersion, kind }: KindRef): boolean {
  return RUN_PODS.has(`${groupOf(apiVersion)}/${kind}`);
}
