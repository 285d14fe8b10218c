import { EventEmitter } from 'node:events';
import type { ObjectRef } from '#core/api/common.ts';
import { refId } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

/** A reminder to look at an object. Only the record in the cluster decides whether it is resumed. */
export interface Reminder {
  /** The same for every sighting of one pause. */
  key: string;
  client: ClusterClient;
  ref: ObjectRef;
}

export interface Deadline extends Reminder {
  until: string;
}

/** Tells the expiry timer, where one runs, of each pause with an end that an operation makes or sees. */
export const deadlines = new EventEmitter<{ noted: [Deadline]; waiting: [Reminder] }>();

export function noteDeadline(
  client: ClusterClient,
  ref: ObjectRef,
  id: string,
  { until, untilLanded }: { until?: string; untilLanded?: boolean } = {},
): void {
  const key = JSON.stringify([client.context, refId(ref), id]);
  if (until !== undefined) deadlines.emit('noted', { key, client, ref, until });
  if (untilLanded) deadlines.emit('waiting', { key, client, ref });
}
