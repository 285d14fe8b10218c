import type { BundleEvent, BundleMember, NamedBundle } from '#core/api/bundle.ts';
import { bundleNameOf, ID_LABEL, parentRef, recordedScope } from '#core/bundle/apply-set.ts';
import { byApplyOrder } from '#core/bundle/order.ts';
import { stringAt } from '#core/json/value.ts';
import { mustKeep } from '#core/lifecycle/apply-only.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { readinessOf } from '#core/readiness/readiness.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { deleteExactly } from '#server/operations/objects/delete.ts';
import { eventsOf } from '../event-stream.ts';
import { listMembers } from './apply-set.ts';
import { RunTracker } from './tracker.ts';
import { prune } from './prune.ts';
import { findObject } from './run.ts';

type Name = Pick<NamedBundle, 'name' | 'namespace'>;

export async function listBundles(client: ClusterClient, namespace?: string): Promise<NamedBundle[]> {
  const kind = { apiVersion: 'v1', kind: 'ConfigMap' };
  const parents = await listObjects(client, kind, { namespace, labelSelector: ID_LABEL, metadataOnly: true });
  return parents.flatMap((parent) => {
    const name = bundleNameOf(parent);
    const createdAt = stringAt(parent, 'metadata', 'creationTimestamp') ?? '';
    return name ? [{ name, namespace: refOf(parent).namespace ?? '', createdAt }] : [];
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

/** Prunes every member, then deletes the record. After a failure the record stays, so that it can be run again. */
export function deleteBundle(
  client: ClusterClient,
  { name, namespace }: Name,
  options: { dryRun?: boolean },
  stop?: AbortSignal,
): AsyncGenerator<BundleEvent> {
  return eventsOf<BundleEvent>(async (emit, signal) => {
    const ref = parentRef(name, namespace);
    const parent = await getObject(client, ref);
    const members = await listMembers(client, ref, recordedScope(parent));
    const tracker = new RunTracker(emit);
    await prune({ client, options, signal }, tracker, members, [uidOf(parent)]);
    const isComplete = !options.dryRun && !tracker.hasFailure && !signal.aborted;
    // The record may have gone with its Namespace.
    if (isComplete && (await findObject(client, ref))) await deleteExactly(client, parent);
    tracker.close(signal.aborted ? 'Stopped.' : undefined);
  }, stop);
}
