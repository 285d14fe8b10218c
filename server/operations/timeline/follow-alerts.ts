import { setTimeout as sleep } from 'node:timers/promises';
import type { AlertsUpdate, Subscription } from '#core/api/socket.ts';
import type { Fight, TimelineEntry } from '#core/api/timeline.ts';
import { refId } from '#core/related/reference.ts';
import { revertedFixes } from '#core/timeline/reverted.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { ownWritesOf } from '#server/operations/edit/own-writes.ts';
import { trackFights } from '#server/operations/health/fights.ts';
import { sendLatest } from '#server/operations/send-latest.ts';
import { recorderOf } from './recorder.ts';

const MOST_ENTRIES = 500;
const MOST_REVERTED = 100;
const RETRY_MS = 2000;

/** Tells of the user's fixes that stand reverted, newest first: at the start, and after each change of their objects. */
function trackReverted(
  client: ClusterClient,
  signal: AbortSignal,
  observer: (reverted: TimelineEntry[]) => void,
): void {
  const own = ownWritesOf(client);
  const found = new Map<string, TimelineEntry[]>();
  const due = new Set(own.objects.keys());
  let isJudging = false;

  async function judge(): Promise<void> {
    isJudging = true;
    // This also visits what becomes due meanwhile.
    for (const id of due) {
      due.delete(id);
      const edited = own.objects.get(id);
      if (!edited || signal.aborted) continue;
      // A team's record cannot be read while the cluster is out of reach.
      const page = await client.record.read({ object: edited.ref }, { limit: MOST_ENTRIES }).catch(() => {});
      if (!page) {
        due.add(id);
        await sleep(RETRY_MS, undefined, { ref: false });
      } else if (edited.underWay === 0) found.set(id, revertedFixes(page.entries, edited.writes));
    }
    isJudging = false;
    const all = [...found.values()].flat().toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time));
    if (!signal.aborted) observer(all.slice(0, MOST_REVERTED));
  }

  function onChange(id: string): void {
    if (!own.objects.has(id)) return;
    due.add(id);
    if (!isJudging) void judge();
  }

  own.listeners.add(onChange);
  const leave = recorderOf(client).onEntries((entries) => {
    for (const { object } of entries) onChange(refId(object));
  });
  signal.addEventListener('abort', () => {
    own.listeners.delete(onChange);
    leave();
  });
  void judge();
}

/** Sends the fights and the reverted fixes of a whole cluster. It starts no watch. */
export function followAlerts(
  client: ClusterClient,
  _query: unknown,
  send: (update: AlertsUpdate) => void,
): Subscription {
  return sendLatest(send, (offer) => {
    const stopper = new AbortController();
    let known: { fights?: Fight[]; reverted?: TimelineEntry[] } = {};
    function learn(news: typeof known): void {
      known = { ...known, ...news };
      if (known.fights && known.reverted) offer({ ...known, status: { state: 'live' } });
    }
    trackFights(client, stopper.signal, (fights) => learn({ fights }));
    trackReverted(client, stopper.signal, (reverted) => learn({ reverted }));
    return () => stopper.abort();
  });
}
