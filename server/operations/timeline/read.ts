import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Unread } from '#core/api/survey.ts';
import type { NamespaceTimelineQuery, Timeline, TimelineEntry } from '#core/api/timeline.ts';
import { refOf } from '#core/object/identity.ts';
import { FIGHT_WINDOW_MS, fightsIn } from '#core/timeline/fights.ts';
import { passes } from '#core/timeline/filter.ts';
import { foldScaling } from '#core/timeline/fold.ts';
import { mergeAccounts } from '#core/timeline/merge.ts';
import { eventNotes, signaturesIn } from '#core/timeline/remembered/events.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import type { Scope } from '#server/record/store.ts';
import { keptEvents } from '../who.ts';
import { recorderOf } from './recorder.ts';
import { type Remembered, rememberedOfNamespace, rememberedOfObject } from './remembered.ts';

const MOST_RECORDED = 20_000;
const PAGE_SIZE = 500;
/** For how long a timeline waits for Git's log, before it goes without. */
const PATIENCE_MS = 50;

const OLDER: Unread = {
  what: 'older changes',
  forbidden: false,
  message: `Only the newest ${MOST_RECORDED.toLocaleString('en')} recorded changes are shown.`,
};

async function timelineOf(
  client: ClusterClient,
  scope: Scope,
  { recollections, events, unread, pending }: Remembered,
  matches?: (entry: TimelineEntry) => boolean,
): Promise<Timeline> {
  const { record } = client;
  const recorder = recorderOf(client);
  const now = Date.now();
  const since = new Date(now - FIGHT_WINDOW_MS).toISOString();
  const [recorded, recent, gaps, copies] = await Promise.all([
    record.read(scope, { limit: MOST_RECORDED, matches }),
    // A fight has two sides, which a filter would part.
    matches && record.read(scope, { limit: MOST_RECORDED, since }),
    recorder.gaps(scope),
    keptEvents(client, scope),
  ]);
  const merged = mergeAccounts({
    recorded: recorded.entries,
    recollections,
    signatures: signaturesIn([...events, ...copies]),
    notes: eventNotes(events, gaps),
  });
  return {
    entries: foldScaling(matches ? merged.filter(matches) : merged),
    gaps,
    fights: fightsIn((recent ?? recorded).entries, now),
    recording: recorder.isRecording(scope),
    pending,
    unread: recorded.more ? [...unread, OLDER] : unread,
    warnings: [...recorder.warnings(scope), ...record.warnings()],
  };
}

/** All that is known of an object's past, which is recorded from now on. One that is gone still has what was recorded of it. */
export async function readTimeline(
  client: ClusterClient,
  ref: ObjectRef,
  { waitForGit = false } = {},
): Promise<Timeline> {
  const object = await getObject(client, ref).catch(async (error: unknown) => {
    if (!isFailure(error, 'not-found')) throw error;
    const { entries } = await client.record.read({ object: ref }, { limit: 1 });
    if (entries.length === 0) throw error;
  });
  if (!object) return timelineOf(client, { object: ref }, { recollections: [], events: [], unread: [] });
  const [remembered] = await Promise.all([
    rememberedOfObject(client, object, waitForGit ? undefined : PATIENCE_MS),
    recorderOf(client).follow(refOf(object)),
  ]);
  return timelineOf(client, { object: refOf(object) }, remembered);
}

/** All the changes in a namespace at once, for a report. */
export async function readWholeTimeline(client: ClusterClient, namespace: string): Promise<Timeline> {
  return timelineOf(client, { namespace }, await rememberedOfNamespace(client, namespace));
}

/** One page of the changes in a namespace. Each page is cut from the whole, so that no write is told on two. */
export async function readNamespaceTimeline(
  client: ClusterClient,
  { namespace, before, ...filter }: NamespaceTimelineQuery,
): Promise<Timeline> {
  const matches = Object.values(filter).some(Boolean)
    ? (entry: TimelineEntry): boolean => passes(filter, entry)
    : undefined;
  const timeline = await timelineOf(
    client,
    { namespace },
    await rememberedOfNamespace(client, namespace),
    matches,
  );
  const start = timeline.entries.findIndex(({ id }) => id === before) + 1;
  if (before !== undefined && start === 0)
    throw new Failure(
      'stale',
      'The entry named by `before` is no longer in the timeline. Read it again from the start.',
    );
  const end = start + PAGE_SIZE;
  return { ...timeline, entries: timeline.entries.slice(start, end), more: timeline.entries.length > end };
}
