import type { KindRef } from '#core/api/common.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { describePath } from '#core/fields/path.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { groupKind } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { LAST_APPLIED, REVISION } from '#core/object/well-known.ts';
import { isSecret } from '#core/secrets/mask.ts';

// Churn is what the cluster writes as it runs, and what nobody would call a change.

const KINDS = new Set([
  '/Endpoints',
  '/Event',
  'apps/ControllerRevision',
  'coordination.k8s.io/Lease',
  'discovery.k8s.io/EndpointSlice',
  'events.k8s.io/Event',
]);

/** Each is a heartbeat, a counter, or a copy of other fields. */
export const CHURN_ANNOTATIONS = [
  LAST_APPLIED,
  REVISION,
  'autoscaling.alpha.kubernetes.io/conditions',
  'autoscaling.alpha.kubernetes.io/current-metrics',
  'cluster-autoscaler.kubernetes.io/last-updated',
  'control-plane.alpha.kubernetes.io/leader',
  'deployment.kubernetes.io/desired-replicas',
  'deployment.kubernetes.io/max-replicas',
  'deprecated.daemonset.template.generation',
];

export const isChurnKind = (ref: KindRef): boolean => KINDS.has(groupKind(ref));

/** Helm's own storage, which the timeline shows as revisions. */
export const isChurnObject = (object: JsonObject): boolean =>
  isSecret(object) && stringAt(object, 'type') === 'helm.sh/release.v1';

/** Binding a Pod and releasing it from its Job leave no writer. */
const LIFECYCLE_FIELDS = ['spec.nodeName', 'metadata.finalizers'];

/** Whether this is just the life of a Pod, ReplicaSet or Job that a workload runs. A change by hand is not. */
export function isRoutine({ event, writer, changes }: TimelineEntry, object: JsonObject): boolean {
  const controller = controllerOf(object);
  if (!controller || !isBuiltIn({ apiVersion: controller.apiVersion })) return false;
  if (event !== 'changed') return event === 'created' || event === 'deleted';
  if (writer) return writer.manager === 'kube-controller-manager' || writer.subresource === 'status';
  return changes.every(({ path }) => LIFECYCLE_FIELDS.includes(describePath(path)));
}
