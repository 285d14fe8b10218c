import { historyKindOf } from '#core/actions/kinds.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Unread } from '#core/api/survey.ts';
import type { NamespaceTimelineQuery, Timeline, TimelineEntry } from '#core/api/timeline.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { rolloutEntries } from '#core/timeline/remembered/rollouts.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { unlessUnread } from '#server/cluster/resources/scan.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { readRevisionRecords } from '#server/operations/objects/revisions.ts';

async function timelineOf(client: ClusterClient, objects: JsonObject[]): Promise<Timeline> {
  const unread: Unread[] = [];
  const read = async (object: JsonObject): Promise<TimelineEntry[]> =>
    (await unlessUnread(
      historyKindOf(refOf(object))?.kind ?? '',
      async () =>
        rolloutEntries(object, await readRevisionRecords(client, object), await shapeOf(client, object)),
      (each) => unread.push(each),
    )) ?? [];
  const entries = (await Promise.all(objects.map(read)))
    .flat()
    .toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time));
  return {
    entries,
    gaps: [{ to: new Date().toISOString() }],
    fights: [],
    recording: false,
    unread,
    warnings: [],
  };
}

export async function readTimeline(client: ClusterClient, ref: ObjectRef): Promise<Timeline> {
  return timelineOf(client, [await getObject(client, ref)]);
}

export async function readNamespaceTimeline(
  client: ClusterClient,
  { namespace }: NamespaceTimelineQuery,
): Promise<Timeline> {
  return timelineOf(
    client,
    await listObjects(client, { apiVersion: 'apps/v1', kind: 'Deployment' }, { namespace }),
  );
}
