import pMap from 'p-map';
import type { Resource } from '#core/api/discovery.ts';
import { isFailure } from '#core/api/failure.ts';
import type { FreezeState } from '#core/api/freeze.ts';
import type { Unread } from '#core/api/survey.ts';
import {
  freezeOf,
  freezingSwitches,
  type Hold,
  holdsOn,
  isBuiltIn,
  mayHaveHolds,
} from '#core/freeze/holds.ts';
import type { Found } from '#core/freeze/plan.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, refId, refOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { PAUSED_LABEL } from '#core/pause/record.ts';
import { chainOf, parentsOf } from '#core/reconcilers/chain.ts';
import { stillApplying } from '#core/reconcilers/orphans.ts';
import { mayLoseLabels } from '#core/reconcilers/tools.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects, listPages } from '#server/cluster/resources/objects.ts';
import { kindsToScan, scanKinds, unlessUnread } from '#server/cluster/resources/scan.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';

export const READS_AT_ONCE = 8;

function isKeptByKubernetes(object: JsonObject): boolean {
  const controller = controllerOf(object);
  return controller !== undefined && isBuiltIn(controller);
}

/** All that reconciles an object of the namespace, by name. It lists metadata only. */
export async function findReconcilers(
  client: ClusterClient,
  namespace: string,
): Promise<{ found: Found[]; unread: Unread[] }> {
  const { kinds, unread } = await kindsToScan(client, { namespace, verb: 'patch', fresh: true });
  const lookup = remembering(lookupIn(client));
  const byKey = new Map<string, Found>();

  async function search(resource: Resource): Promise<void> {
    for await (const objects of listPages(client, resource, { namespace, metadataOnly: true })) {
      for (const object of objects.filter((each) => !isKeptByKubernetes(each))) {
        for (const parent of stillApplying(await parentsOf(object, lookup), object)) {
          // A kind of autoscaler that may not be listed is among the unread already.
          if (parent.type.role === 'autoscaler' && parent.unread) continue;
          const key = `${refId(parent.ref)} ${parent.context}`;
          byKey.set(key, { parent, chain: [], objects: (byKey.get(key)?.objects ?? 0) + 1 });
        }
      }
    }
  }
  await scanKinds(kinds, search, (each) => unread.push(each));

  const found = [...byKey].toSorted(([a], [b]) => a.localeCompare(b)).map(([, each]) => each);
  for (const each of found) {
    const { object, context, type, ref, unread: gap } = each.parent;
    if (object && !context && !type.objectless) each.chain = await chainOf(object, lookup);
    if (gap && gap.state !== 'missing')
      unread.push({ what: describeRef(ref), forbidden: gap.state === 'forbidden', message: gap.message });
  }
  return { found, unread };
}

/** The pauses of a namespace's freeze, wherever they are. Where all namespaces are forbidden, it searches that one. */
export async function findHolds(
  client: ClusterClient,
  namespace: string,
  { fresh = false } = {},
): Promise<{ holds: Hold[]; unread: Unread[] }> {
  const { kinds, unread: silent } = await kindsToScan(client, { verb: 'patch', fresh });
  const unread = silent.filter(({ what }) => mayHaveHolds(what, knownSwitches(client)));
  const onUnread = (each: Unread): number => unread.push(each);
  async function search(resource: Resource): Promise<JsonObject[]> {
    const labelSelector = mayLoseLabels(resource) ? undefined : `${PAUSED_LABEL}=true`;
    const options = { labelSelector, metadataOnly: true };
    try {
      return await listObjects(client, resource, options);
    } catch (error) {
      if (!isFailure(error, 'forbidden') || !resource.namespaced) throw error;
      const inside = await listObjects(client, resource, { ...options, namespace });
      onUnread({ what: `${resource.kind} outside ${namespace}`, forbidden: true, message: error.message });
      return inside;
    }
  }
  const freezable = kinds.filter((kind) => freezingSwitches(kind, knownSwitches(client)).length > 0);
  const listed = (await scanKinds(freezable, search, onUnread)).flat();
  // Metadata has the record, but not whether a switch in the spec is still on.
  const objects = await pMap(
    listed.filter((object) => holdsOn(object, namespace).length > 0).map(refOf),
    (ref) => unlessUnread(describeRef(ref), () => getObject(client, ref), onUnread),
    { concurrency: READS_AT_ONCE },
  );
  return { holds: objects.flatMap((object) => (object ? holdsOn(object, namespace) : [])), unread };
}

export async function readFreeze(client: ClusterClient, namespace: string): Promise<FreezeState> {
  const { holds, unread } = await findHolds(client, namespace);
  return { freeze: freezeOf(holds), unread };
}
