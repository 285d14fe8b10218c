import { setTimeout as sleep } from 'node:timers/promises';
import type { Fight } from '#core/api/timeline.ts';
import { FIGHT_WINDOW_MS, fightsIn } from '#core/timeline/fights.ts';
import type { ClusterClient } from '#server/cluster/client.ts';

const MOST_ENTRIES = 10_000;
const MOST_FIGHTS = 200;
const POLL_MS = 1000;
/** However busy the record is, looking for fights takes a twentieth of the time at most. */
const REST_PER_WORK = 20;

/** The fights that are going on, as far as this or another process has recorded them. */
export async function readFights(client: ClusterClient, namespace?: string): Promise<Fight[]> {
  const now = Date.now();
  const { entries } = await client.record.read(namespace ? { namespace } : undefined, {
    limit: MOST_ENTRIES,
    since: new Date(now - FIGHT_WINDOW_MS).toISOString(),
  });
  return fightsIn(entries, now).slice(0, MOST_FIGHTS);
}

type Observer = (fights: Fight[]) => void;

interface Poll {
  observers: Set<Observer>;
  latest?: Fight[];
}

const polls = new WeakMap<ClusterClient, Poll>();

/** A fight ends with no event, and another process may record it, so the record is read at intervals. */
async function run(client: ClusterClient, poll: Poll): Promise<void> {
  do {
    const started = performance.now();
    const fights = await readFights(client);
    poll.latest = fights;
    for (const observer of poll.observers) observer(fights);
    await sleep(Math.max(POLL_MS, REST_PER_WORK * (performance.now() - started)), undefined, { ref: false });
  } while (poll.observers.size > 0);
  polls.delete(client);
}

/** Tells of the fights in the whole cluster, again and again until the signal. One client's observers share the work. */
export function trackFights(client: ClusterClient, signal: AbortSignal, observer: Observer): void {
  const running = polls.get(client);
  const poll = running ?? { observers: new Set() };
  polls.set(client, poll);
  poll.observers.add(observer);
  signal.addEventListener('abort', () => poll.observers.delete(observer));
  if (poll.latest) observer(poll.latest);
  if (!running) void run(client, poll);
}
