import type { ObjectRef } from '#core/api/common.ts';
import { describeRef, groupOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { Contexts } from '#server/cluster/contexts.ts';

/** A reminder to look at an object. Only the record in the cluster decides whether it is resumed. */
export interface Deadline {
  client: ClusterClient;
  ref: ObjectRef;
  until: string;
}

const noted = new WeakMap<Contexts, Map<string, Deadline>>();

export function deadlinesOf(contexts: Contexts): Map<string, Deadline> {
  const deadlines = noted.get(contexts) ?? new Map<string, Deadline>();
  noted.set(contexts, deadlines);
  return deadlines;
}

export function noteDeadline(
  client: ClusterClient,
  ref: ObjectRef,
  id: string,
  until: string | undefined,
): void {
  if (until === undefined) return;
  const key = JSON.stringify([client.context, groupOf(ref.apiVersion), describeRef(ref), id]);
  deadlinesOf(client.contexts).set(key, { client, ref, until });
}
