/** The manifest that a client-side `kubectl apply` last sent. A Secret's holds its values. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** What a pause changed, and how to put it back. */
export const PAUSE_RECORD = 'kadastre/pause';

/** On a Deployment and on each of its ReplicaSets. */
export const REVISION = 'deployment.kubernetes.io/revision';

/** What `kubectl rollout restart` puts on a Pod template. */
export const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

/** Why a workload has its template. `kubectl rollout history` shows it. */
export const CHANGE_CAUSE = 'kubernetes.io/change-cause';

/** The fields that say which object this is. They have no owner, and no edit changes them. */
export const IDENTITY_FIELDS = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];
