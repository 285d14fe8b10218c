import { EventEmitter } from 'node:events';
import type { ObjectRef } from '#core/api/common.ts';
import { describeRef, groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

/** A reminder to look at an object. Only the record in the cluster decides whether it is resumed. */
export interface Deadline {
  /** The same for every sighting of one pause. */
  key: string;
  client: ClusterClient;
  ref: ObjectRef;
  until: string;
}

/** Tells the expiry timer, where one runs, of each timed pause that an operation makes or sees. */
export const deadlines = new EventEmitter<{ noted: [Deadline] }>();

export function noteDeadline(
  client: ClusterClient,
  ref: ObjectRef,
  id: string,
  until: string | undefined,
): void {
  if (until === undefined) return;
  const key = JSON.stringify([client.context, groupOf(ref.apiVersion), describeRef(ref), id]);
  deadlines.emit('noted', { key, client, ref, until });
}
