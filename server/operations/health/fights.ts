import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { isFailure } from '#core/api/failure.ts';
import type { Fight, TimelineEntry } from '#core/api/timeline.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { isReconciler, switchesAgainst } from '#core/timeline/endings.ts';
import { FIGHT_WINDOW_MS, fightsIn } from '#core/timeline/fights.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';

const MOST_ENTRIES = 10_000;
const MOST_FIGHTS = 200;
/** Each takes a few reads. Any other fight ends by going quiet. */
const MOST_CHECKED_FOR_PAUSE = 20;
/** A fight ends with no event, and another process may record one. */
const POLL_MS = 15_000;
const LEAST_REST_MS = 1000;
/** However busy the record is, looking for fights takes about a twentieth of the time. */
const REST_PER_WORK = 20;

/** Since when a side has been paused. Another tool's pause has no time, but its manager's last write is no earlier. */
async function pausedAt(client: ClusterClient, { object, sides }: Fight): Promise<number | undefined> {
  try {
    const { switches } = await readReconcilers(client, object);
    const pause = switchesAgainst(sides, switches).find(isInForce)?.pause;
    const since = pause?.since ?? pause?.owner?.time;
    return since === undefined ? undefined : Date.parse(since);
  } catch (error) {
    if (!isFailure(error)) throw error;
    return undefined;
  }
}

/** The fights in these entries, but for those that a pause of a reconciler has ended. */
export async function fightsAmong(
  client: ClusterClient,
  entries: TimelineEntry[],
  now: number,
): Promise<Fight[]> {
  const fights = fightsIn(entries, now);
  const pausable = fights.filter(({ sides }) => sides.some(isReconciler)).slice(0, MOST_CHECKED_FOR_PAUSE);
  const paused = new Map<string, number>();
  await pMap(
    pausable,
    async (fight) => {
      const time = await pausedAt(client, fight);
      if (time !== undefined) paused.set(fight.uid, time);
    },
    { concurrency: 4 },
  );
  return paused.size > 0 ? fightsIn(entries, now, paused) : fights;
}

/** The fights that are going on, as far as this or another process has recorded them. */
export async function readFights(client: ClusterClient, namespace?: string): Promise<Fight[]> {
  const now = Date.now();
  const { entries } = await client.record.read(namespace ? { namespace } : undefined, {
    limit: MOST_ENTRIES,
    since: new Date(now - FIGHT_WINDOW_MS).toISOString(),
  });
  return (await fightsAmong(client, entries, now)).slice(0, MOST_FIGHTS);
}

type Observer = (fights: Fight[]) => void;

interface Poll {
  observers: Set<Observer>;
  latest?: Fight[];
  isDue: boolean;
}

const polls = new WeakMap<ClusterClient, Poll>();

async function run(client: ClusterClient, poll: Poll): Promise<void> {
  for (let readAt = 0; poll.observers.size > 0;) {
    let rest = LEAST_REST_MS;
    if (poll.isDue || performance.now() - readAt > POLL_MS) {
      poll.isDue = false;
      readAt = performance.now();
      // A team's record cannot be read while the cluster is out of reach, which every page reports by itself.
      const fights = await readFights(client).catch(() => poll.latest ?? []);
      poll.latest = fights;
      for (const observer of poll.observers) observer(fights);
      rest = Math.min(POLL_MS, Math.max(rest, REST_PER_WORK * (performance.now() - readAt)));
    }
    await sleep(rest, undefined, { ref: false });
  }
  polls.delete(client);
}

/** For the recorder to call when it has added to the record. */
export function lookForFights(client: ClusterClient): void {
  const poll = polls.get(client);
  if (poll) poll.isDue = true;
}

/** Tells of the fights in the whole cluster, again and again until the signal. One client's observers share the work. */
export function trackFights(client: ClusterClient, signal: AbortSignal, observer: Observer): void {
  const running = polls.get(client);
  const poll = running ?? { observers: new Set(), isDue: true };
  polls.set(client, poll);
  poll.observers.add(observer);
  signal.addEventListener('abort', () => poll.observers.delete(observer));
  if (poll.latest) observer(poll.latest);
  if (!running) void run(client, poll);
}
