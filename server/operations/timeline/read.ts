import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Unread } from '#core/api/survey.ts';
import type { NamespaceTimelineQuery, Timeline, TimelineEntry, TimelinePaging } from '#core/api/timeline.ts';
import { refOf } from '#core/object/identity.ts';
import { onlyAsksForRun } from '#core/reconcilers/run-requests.ts';
import { FIGHT_WINDOW_MS } from '#core/timeline/fights.ts';
import { passes } from '#core/timeline/filter.ts';
import { foldScaling } from '#core/timeline/fold.ts';
import { type Accounts, mergeAccounts } from '#core/timeline/merge.ts';
import { isSettled, type Page, pageOf } from '#core/timeline/page.ts';
import { eventNotes, type Signature, signaturesIn } from '#core/timeline/remembered/events.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { fightsAmong } from '#server/operations/health/fights.ts';
import type { RecordPage, Scope } from '#server/record/store.ts';
import { keptEvents } from '../who.ts';
import { recorderOf } from './recorder.ts';
import { type Remembered, rememberedOfNamespace, rememberedOfObject } from './remembered.ts';

const MOST_RECORDED = 20_000;
/** How much more of the record is read, each time that it was too little for a page. */
const GROWTH = 4;
/** For how long a timeline waits for Git's log, before it goes without. */
const PATIENCE_MS = 50;

const OLDER: Unread = {
  what: 'older changes',
  forbidden: false,
  message: `Only the newest ${MOST_RECORDED.toLocaleString('en')} recorded changes are shown.`,
};

interface Selection extends TimelinePaging {
  matches?: (entry: TimelineEntry) => boolean;
  /** An Event of Kadastre's names fields that its entry does not have. */
  matchesSignature?: (signature: Signature) => boolean;
}

/** Each page is cut from all that is newer too, so that no write is told on two. Older parts of the record stay unread. */
async function readPage(
  { record }: ClusterClient,
  scope: Scope,
  others: Omit<Accounts, 'recorded'>,
  { matches, ...paging }: Selection,
): Promise<Page & { recorded: RecordPage; isCutShort: boolean }> {
  for (let wanted = 2 * (paging.limit ?? Infinity); ; wanted *= GROWTH) {
    const recorded = await record.read(scope, { limit: Math.min(wanted, MOST_RECORDED), matches });
    const accounts = { ...others, recorded: recorded.entries };
    const merged = mergeAccounts(accounts);
    const page = pageOf(foldScaling(matches ? merged.filter(matches) : merged), paging);
    if (page && isSettled(page, accounts)) return { ...page, recorded, isCutShort: false };
    if (recorded.more && wanted < MOST_RECORDED) continue;
    if (page) return { ...page, recorded, isCutShort: recorded.more };
    throw new Failure(
      'stale',
      'The entry named by `before` is no longer in the timeline. Read it again from the start.',
    );
  }
}

async function timelineOf(
  client: ClusterClient,
  scope: Scope,
  { recollections, events, unread, pending }: Remembered,
  selection: Selection = {},
): Promise<Timeline> {
  const { record } = client;
  const recorder = recorderOf(client);
  const now = Date.now();
  const since = new Date(now - FIGHT_WINDOW_MS).toISOString();
  const [recent, gaps, copies] = await Promise.all([
    // A fight has two sides, which a filter would part.
    selection.matches && record.read(scope, { limit: selection.limit ?? MOST_RECORDED, since }),
    recorder.coverage.gaps(scope),
    keptEvents(client, scope),
  ]);
  const others = {
    recollections,
    signatures: signaturesIn([...events, ...copies]).filter(selection.matchesSignature ?? Boolean),
    notes: eventNotes(events, gaps),
  };
  const { entries, more, recorded, isCutShort } = await readPage(client, scope, others, selection);
  const end = more ? entries.at(-1) : undefined;
  return {
    entries,
    more,
    gaps: gaps.filter(({ to }) => !end || Date.parse(to) >= Date.parse(end.time)),
    fights: await fightsAmong(client, (recent ?? recorded).entries, now),
    recording: recorder.coverage.isRecording(scope),
    pending,
    unread: isCutShort ? [...unread, OLDER] : unread,
    warnings: [...recorder.coverage.warnings(scope), ...record.warnings()],
  };
}

/** All that is known of an object's past, which is recorded from now on. One that is gone still has what was recorded of it. */
export async function readTimeline(
  client: ClusterClient,
  ref: ObjectRef,
  { waitForGit, ...paging }: TimelinePaging & { waitForGit?: boolean } = {},
): Promise<Timeline> {
  const object = await getObject(client, ref).catch(async (error: unknown) => {
    if (!isFailure(error, 'not-found')) throw error;
    const { entries } = await client.record.read({ object: ref }, { limit: 1 });
    if (entries.length === 0) throw error;
  });
  if (!object)
    return timelineOf(client, { object: ref }, { recollections: [], events: [], unread: [] }, paging);
  const [remembered] = await Promise.all([
    rememberedOfObject(client, object, waitForGit ? undefined : PATIENCE_MS),
    recorderOf(client).follow(refOf(object)),
  ]);
  return timelineOf(client, { object: refOf(object) }, remembered, paging);
}

/** All the changes in a namespace at once, for a report. A request for a run is no change. */
export async function readWholeTimeline(
  client: ClusterClient,
  namespace: string,
  gitSince?: string,
): Promise<Timeline> {
  return timelineOf(client, { namespace }, await rememberedOfNamespace(client, namespace, gitSince), {
    matches: ({ changes }) => !onlyAsksForRun(changes.map(({ pointer }) => pointer)),
    matchesSignature: ({ pointers }) => !onlyAsksForRun(pointers),
  });
}

export async function readNamespaceTimeline(
  client: ClusterClient,
  { namespace, limit, before, ...filter }: NamespaceTimelineQuery,
): Promise<Timeline> {
  const matches = Object.values(filter).some(Boolean)
    ? (entry: TimelineEntry): boolean => passes(filter, entry)
    : undefined;
  const remembered = await rememberedOfNamespace(client, namespace);
  return timelineOf(client, { namespace }, remembered, { matches, limit, before });
}
