import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Unread } from '#core/api/survey.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { listedMembers, memberSearch } from '#core/reconcilers/members.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { countOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { kindsToScan, scanKinds, unlessUnread } from '#server/cluster/resources/scan.ts';
import { lookupIn } from './lookup.ts';

const MOST_MEMBERS = 2000;
const READS_AT_ONCE = 8;

export interface Members {
  /** Whole objects, each once and nearest first. A Secret has its values. */
  objects: JsonObject[];
  /** Listed by their reconciler, but not in the cluster. */
  missing: ObjectRef[];
  /** Whatever is named here may hide more members. */
  unread: Unread[];
}

interface Options {
  /** Also the members of members that are reconcilers themselves. */
  nested?: boolean;
  /** The reconciler is in the management cluster, and applies to that of the client. */
  remote?: boolean;
  limit?: number;
}

async function search(client: ClusterClient, reconciler: JsonObject, unread: Unread[]): Promise<ObjectRef[]> {
  const { namespace, labelSelector, matches } = memberSearch(reconciler);
  const scope = await kindsToScan(client, { namespace, verb: 'patch' });
  unread.push(...scope.unread);
  const found = await scanKinds(
    scope.kinds,
    async (kind) =>
      (await listObjects(client, kind, { namespace, labelSelector, metadataOnly: true })).filter(matches),
    (each) => unread.push(each),
  );
  return found.flat().map(refOf);
}

/** Reads the objects that a reconciler writes: those that it lists, or else those that a search finds. */
export async function readMembers(
  client: ClusterClient,
  reconciler: JsonObject,
  { nested, remote, limit = MOST_MEMBERS }: Options = {},
): Promise<Members> {
  const lookup = lookupIn(client);
  const objects = new Map<string, JsonObject>();
  const missing: ObjectRef[] = [];
  const unread: Unread[] = [];
  let room = limit;

  const read = (ref: ObjectRef): Promise<JsonObject | undefined> =>
    unlessUnread(
      describeRef(ref),
      () =>
        lookup.get(ref).catch((error: unknown) => {
          if (isFailure(error, 'not-found')) missing.push(ref);
          throw error;
        }),
      (each) => unread.push(each),
    );

  const queue = [reconciler];
  for (const next of queue) {
    const name = nameOf(refOf(next));
    const leaveOut = (what: string, message: string): void =>
      void unread.push({ what: `${what} of ${name}`, forbidden: false, message });
    if (reconcilerTypeOf(refOf(next))?.appliesRemotely?.(next) && !(remote && next === reconciler)) {
      leaveOut('the objects', 'They are in another cluster.');
      continue;
    }
    const refs = listedMembers(next) ?? (await search(client, next, unread));
    const taken = refs.slice(0, room);
    room -= taken.length;
    if (taken.length < refs.length)
      leaveOut(
        countOf(refs.length - taken.length, 'object'),
        `At most ${countOf(limit, 'object')} are read.`,
      );
    for (const object of await pMap(taken, read, { concurrency: READS_AT_ONCE })) {
      if (!object || objects.has(uidOf(object))) continue;
      objects.set(uidOf(object), object);
      // A Kustomization can apply itself.
      if (nested && uidOf(object) !== uidOf(reconciler) && reconcilerTypeOf(refOf(object)))
        queue.push(object);
    }
  }
  return { objects: [...objects.values()], missing, unread };
}
