import type { ObjectRef } from '#core/api/common.ts';
import type { Counterpart, ObjectComparison } from '#core/api/compare.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { differencesBetween, fromDrift } from '#core/compare/differences.ts';
import { manifestBefore } from '#core/compare/past.ts';
import { describeRef } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { readSource } from '#server/operations/objects/source.ts';
import { readTimeline } from '#server/operations/timeline/read.ts';

const NOT_ALL_RECORDED =
  'Not all the time since then was recorded. A field that changed unrecorded may be missing here, or show a later value.';

const NOT_ALL_KEPT =
  'Some earlier values were not kept. Such a field is listed if it changed, even if it was then changed back.';

async function withSource(client: ClusterClient, ref: ObjectRef): Promise<ObjectComparison> {
  const { drift, absent, estimated, warnings } = await readSource(client, ref);
  return { differences: drift.map(fromDrift), absent, partial: absent || estimated, warnings };
}

async function withPast(client: ClusterClient, ref: ObjectRef, id?: string): Promise<ObjectComparison> {
  if (!id) throw new Failure('invalid', 'Give `entry`, the ID of an entry of the timeline.');
  // Read first, so that the timeline has every change that led to it.
  const live = await getObject(client, ref);
  const [shape, { entries, gaps }] = await Promise.all([shapeOf(client, live), readTimeline(client, ref)]);
  const index = entries.findIndex((each) => each.id === id);
  const entry = entries[index];
  if (!entry) throw new Failure('not-found', `That change is not in the timeline of ${describeRef(ref)}.`);

  const since = entries.slice(0, index + 1);
  const past = manifestBefore(live, since, shape);
  const isWithheld = since.some(({ changes }) => changes.some(({ withheld }) => withheld));
  const partial =
    entry.origin !== 'recorded' || gaps.some(({ to }) => Date.parse(to) > Date.parse(entry.time));
  return {
    differences: differencesBetween(live, past, shape),
    partial,
    warnings: [...(partial ? [NOT_ALL_RECORDED] : []), ...(isWithheld ? [NOT_ALL_KEPT] : [])],
  };
}

async function withNamesake(
  client: ClusterClient,
  ref: ObjectRef,
  elsewhere: ClusterClient,
  namespace?: string,
): Promise<ObjectComparison> {
  const namesake = { ...ref, namespace };
  const [live, other] = await Promise.all([
    getObject(client, ref),
    getObject(elsewhere, namesake).catch((error: unknown) => {
      if (!isFailure(error, 'not-found')) throw error;
      throw new Failure('not-found', `${elsewhere.context} has no ${describeRef(namesake)}.`);
    }),
  ]);
  return { differences: differencesBetween(live, other, await shapeOf(client, live)), warnings: [] };
}

/** `clientOf` gives the same user's client for another context. */
export function compareObject(
  client: ClusterClient,
  { with: kind, entry, otherContext, otherNamespace, ...ref }: ObjectRef & Counterpart,
  clientOf: (context: string) => ClusterClient,
): Promise<ObjectComparison> {
  if (kind === 'source') return withSource(client, ref);
  if (kind === 'past') return withPast(client, ref, entry);
  const elsewhere = otherContext ? clientOf(otherContext) : client;
  return withNamesake(client, ref, elsewhere, otherNamespace || ref.namespace);
}
