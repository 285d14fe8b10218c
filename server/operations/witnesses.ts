import type { ObjectRef } from '#core/api/common.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

/** Who must see an object before a client writes it. It is the recorder, which lies above `write`. */
export const witnesses = new WeakMap<ClusterClient, (ref: ObjectRef) => Promise<void>>();
