import type { ObjectRef } from '#core/api/common.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

/** Who is told of each object that a client opens or is about to write: the recorder, in a process that stays. */
export const witnesses = new WeakMap<ClusterClient, (ref: ObjectRef) => Promise<void>>();
