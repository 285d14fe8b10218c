import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { refId } from '#core/related/reference.ts';
import { referencesOf } from '#core/related/references.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { changeBefore, lastWriteOf } from '#core/timeline/preceding.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { CONCURRENT_KINDS, unlessUnread } from '#server/cluster/resources/scan.ts';
import { readTimeline } from './read.ts';

const CONFIG = ['ConfigMap', 'Secret'];
const MOST_CONFIG = 20;
const MOST_ENTRIES = 100;

/** What was recorded of it or, where a later write was not, what its `managedFields` remember. */
async function changesOfConfig(client: ClusterClient, ref: ObjectRef): Promise<TimelineEntry[]> {
  const [{ entries }, object] = await Promise.all([
    client.record.read({ object: ref }, { limit: MOST_ENTRIES }),
    // A Secret's date is not worth fetching its values unasked.
    isSecret(ref)
      ? undefined
      : unlessUnread(
          ref.kind,
          () => getObject(client, ref),
          () => {},
        ),
  ]);
  const last = object && lastWriteOf(object, entries);
  return last ? [last, ...entries] : entries;
}

/** The change that came just before a problem, to the object or to a ConfigMap or a Secret that it uses. */
export async function readLastChange(
  client: ClusterClient,
  { before, ...ref }: ObjectRef & { before?: string },
): Promise<{ entry?: TimelineEntry }> {
  const used = referencesOf(await getObject(client, ref)).flatMap(({ to }) =>
    CONFIG.includes(to.kind) ? [to] : [],
  );
  const config = [...new Map(used.map((each) => [refId(each), each])).values()].slice(0, MOST_CONFIG);
  const [{ entries }, ofConfig] = await Promise.all([
    readTimeline(client, ref),
    pMap(config, (each) => changesOfConfig(client, each), { concurrency: CONCURRENT_KINDS }),
  ]);
  return { entry: changeBefore([...entries, ...ofConfig.flat()], before ? Date.parse(before) : Date.now()) };
}
