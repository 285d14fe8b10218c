import type { BundleEvent, BundleMember, BundleOptions, NamedBundle } from '#core/api/bundle.ts';
import { isFailure } from '#core/api/failure.ts';
import {
  bundleNameOf,
  ID_LABEL,
  isBeingDeleted,
  managersOf,
  namespacesTouched,
  parentRef,
  PART_OF,
  RECORD,
  recordedScope,
  scopeOf,
} from '#core/bundle/apply-set.ts';
import { idOf } from '#core/bundle/members.ts';
import { byApplyOrder } from '#core/bundle/order.ts';
import { KEEP_MANAGER } from '#core/fields/manager-names.ts';
import { toPointer } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { mustKeep } from '#core/lifecycle/apply-only.ts';
import { createdAtOf, refOf, uidOf } from '#core/object/identity.ts';
import { readinessOf } from '#core/readiness/readiness.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects, patchObject } from '#server/cluster/resources/objects.ts';
import { deleteExactly } from '#server/operations/objects/delete.ts';
import { eventsOf } from '../event-stream.ts';
import { listMembers, recordScope } from './apply-set.ts';
import { findRecords } from './identity.ts';
import { prune } from './prune.ts';
import { findObject, unlessForbidden } from './run.ts';
import { RunTracker } from './tracker.ts';

type Name = Pick<NamedBundle, 'name' | 'namespace'>;

export async function listBundles(client: ClusterClient, namespace?: string): Promise<NamedBundle[]> {
  // Its own list comes first, so that a refusal of it is not taken for "no bundles".
  const own = await listObjects(client, RECORD, { namespace, labelSelector: ID_LABEL, metadataOnly: true });
  const visiting = (namespace ? await findRecords(client, []) : []).filter(
    (parent) =>
      refOf(parent).namespace !== namespace && namespacesTouched(parent).some((each) => each === namespace),
  );
  return [...own, ...visiting].flatMap((parent) => {
    const name = bundleNameOf(parent);
    const createdAt = createdAtOf(parent) ?? '';
    if (!name) return [];
    return {
      name,
      namespace: refOf(parent).namespace ?? '',
      createdAt,
      namespaces: namespacesTouched(parent),
      deleting: isBeingDeleted(parent),
    };
  });
}

export async function readMembers(client: ClusterClient, { name, namespace }: Name): Promise<BundleMember[]> {
  const parent = parentRef(name, namespace);
  const members = await listMembers(client, parent, recordedScope(await getObject(client, parent)));
  return members
    .map((object) => ({
      ...refOf(object),
      ...readinessOf(object, Date.now()),
      applyOnly: mustKeep(object) !== undefined,
    }))
    .toSorted(byApplyOrder);
}

/** Takes the bundle's label off an object that it kept, so that it can join another. */
async function release(client: ClusterClient, tracker: RunTracker, object: JsonObject): Promise<void> {
  const operations: JsonObject[] = [
    { op: 'test', path: '/metadata/uid', value: uidOf(object) },
    { op: 'remove', path: toPointer(['metadata', 'labels', PART_OF]) },
  ];
  await patchObject(client, refOf(object), operations, { manager: KEEP_MANAGER }).catch((error: unknown) => {
    if (!isFailure(error)) throw error;
    const id = idOf(refOf(object));
    const { message } = tracker.objects.find((each) => each.id === id) ?? {};
    if (error.code !== 'not-found')
      tracker.update(id, { message, notes: [`It still has the label ${PART_OF}: ${error.message}`] });
  });
}

/** Prunes every member, then deletes the record. If it ends early the record stays and says so, and it can be run again. */
export function deleteBundle(
  client: ClusterClient,
  { name, namespace }: Name,
  options: Pick<BundleOptions, 'dryRun' | 'plan'>,
  stop?: AbortSignal,
): AsyncGenerator<BundleEvent> {
  return eventsOf<BundleEvent>(async (emit, signal) => {
    const ref = parentRef(name, namespace);
    const parent = await getObject(client, ref);
    const recorded = recordedScope(parent);
    const members = await listMembers(client, ref, recorded);
    const managers = managersOf(recorded, members);
    // The right to delete the record is enough to delete a bundle.
    const onStart = (): Promise<void> =>
      recordScope(client, ref, scopeOf([], { ...recorded, managers }), true).catch(unlessForbidden);
    const tracker = new RunTracker(emit);
    try {
      const expendable = [uidOf(parent)];
      const kept = await prune(
        { client, options, signal, removal: 'deletion', expendable, onStart },
        tracker,
        members,
      );
      if (!options.dryRun && !tracker.hasFailure && !signal.aborted) {
        for (const object of kept) await release(client, tracker, object);
        // The record may have gone with its Namespace.
        if (await findObject(client, ref)) await deleteExactly(client, parent);
      }
    } catch (error) {
      if (!isFailure(error)) throw error;
      return tracker.close(error.message);
    }
    tracker.close(signal.aborted ? 'Stopped.' : undefined);
  }, stop);
}
