import type { Logger } from 'pino';
import { isFailure } from '#core/api/failure.ts';
import { nameReverts } from '#core/forecast/resumption.ts';
import { refOf } from '#core/object/identity.ts';
import { waitsToLand } from '#core/pause/proposals.ts';
import { isDue, recordedOn } from '#core/pause/record.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import type { Contexts, KubeconfigContexts } from '#server/cluster/contexts.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';
import { type Deadline, deadlines, noteDeadline, type Reminder } from '#server/operations/deadlines.ts';
import { readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { expireObject, findPaused, landObject, planExpiry, planLanding } from './expiry.ts';
import { versionOf } from './landing.ts';
import { reviewSteps } from './resume-preview.ts';

const TICK_MS = 1000;
/** A search lists every kind. It finds pauses made elsewhere, and retries an expiry that failed. */
const SEARCH_MS = 120_000;
/** How long before its end a pause is reviewed in the log. */
const NOTICE_MS = 300_000;
/** How often the cluster is asked whether the source of a pause that waits for its fix has a new revision. */
const GLANCE_MS = 5000;
/** How often that pause is reviewed all the same: a repository may get connected, or a branch move unannounced. */
const REVIEW_MS = 60_000;

/** A pause that waits for its fix, and its last review. */
interface Wait extends Reminder {
  nextGlance: number;
  last?: { version: string; time: number; message?: string };
}

export interface Expiry {
  /** The same contexts. Asking these for a client puts its context in use. */
  contexts: Contexts;
  stop: () => void;
}

async function search(client: ClusterClient): Promise<void> {
  for (const object of (await findPaused(client)).objects) {
    for (const [id, entry] of recordedOn(object))
      noteDeadline(client, refOf(object), id, { until: entry.until, untilLanded: waitsToLand(entry) });
  }
}

/** Resumes the user's own pauses when they are due or their fix has landed, in the current context and any that is opened later. */
export function startExpiry(contexts: KubeconfigContexts, log: Logger): Expiry {
  const nextSearch = new Map<string, number>(contexts.current === undefined ? [] : [[contexts.current, 0]]);
  const pending = new Map<string, Deadline>();
  /** The end that was announced for each. An extension is announced again. */
  const announced = new Map<string, string>();
  const note = (deadline: Deadline): void => {
    if (contexts.issued(deadline.client)) pending.set(deadline.key, deadline);
  };
  const waits = new Map<string, Wait>();
  const noteWait = (reminder: Reminder): void => {
    if (contexts.issued(reminder.client) && !waits.has(reminder.key))
      waits.set(reminder.key, { ...reminder, nextGlance: 0 });
  };
  deadlines.on('noted', note).on('waiting', noteWait);
  const isWritable = (context: string): boolean =>
    contexts.list().some(({ name, readOnly }) => name === context && !readOnly);

  /** Runs as the user of the deadline's context, where that is known and may write. */
  async function asUser(
    { client: noted, ref }: Reminder,
    failure: string,
    work: (client: ClusterClient, user: string) => Promise<void>,
  ): Promise<void> {
    try {
      const client = successorOf(noted);
      const user = isWritable(client.context) ? await userName(client) : undefined;
      if (user !== undefined) await work(client, user);
    } catch (error) {
      if (!isFailure(error, 'not-found')) log.warn({ context: noted.context, ref, err: error }, failure);
    }
  }

  const announce = (deadline: Deadline): Promise<void> =>
    asUser(deadline, 'could not review a pause that ends soon', async (client, user) => {
      const { ref, until } = deadline;
      const plan = await planExpiry(client, ref, Date.parse(until), user);
      const { preview: review } = await reviewSteps(client, [plan], { dryRuns: false });
      if (review.risks.length === 0) return;
      const facts = { on: ref, until, reverts: nameReverts(review), unread: review.unread };
      log.warn({ context: client.context, ...facts }, 'a pause ends soon, and changes may be reverted');
    });

  const expire = (deadline: Deadline): Promise<void> =>
    asUser(deadline, 'could not resume a pause that is due', async (client, user) => {
      const { resumed, reverts } = await expireObject(client, deadline.ref, Date.now(), user);
      for (const each of resumed) {
        const facts = { ...each, reverts: nameReverts(reverts) };
        log.warn({ context: client.context, ...facts }, 'resumed a pause that was due');
      }
    });

  /** A wait that fails, or is not this user's, is dropped until the next search finds it. */
  async function glance(wait: Wait): Promise<void> {
    const { key, ref, last } = wait;
    wait.nextGlance = Infinity;
    await asUser(wait, 'could not resume a pause that waits for its fix', async (client, user) => {
      const reconciled = await readReconciled(client, ref);
      if (planLanding(reconciled, user).steps.length === 0) return;
      const version = await versionOf(client, reconciled);
      if (version !== last?.version || Date.now() >= last.time + REVIEW_MS) {
        const { resumed, reverts, warnings, landing } = await landObject(client, ref, user);
        const { context } = client;
        for (const each of resumed)
          log.warn(
            { context, ...each, reverts: nameReverts(reverts), warnings },
            'resumed a pause whose fix has landed',
          );
        if (landing && landing.state !== 'landed' && landing.message !== last?.message)
          log[landing.state === 'waiting' ? 'info' : 'warn'](
            { context, on: ref, why: landing.message },
            'a pause stays until its fix has landed',
          );
        wait.last = { version, time: Date.now(), message: landing?.message };
      }
      wait.nextGlance = Date.now() + GLANCE_MS;
    });
    if (wait.nextGlance === Infinity) waits.delete(key);
  }

  async function searchIn(context: string): Promise<void> {
    nextSearch.set(context, Infinity);
    try {
      if (isWritable(context)) await search(contexts.client(context));
    } catch (error) {
      log.info({ context, err: error }, 'could not search for timed pauses');
    }
    nextSearch.set(context, Date.now() + SEARCH_MS);
  }

  // Nothing is awaited, so that a cluster that hangs delays no other.
  const timer = setInterval(() => {
    const now = Date.now();
    for (const [context, time] of nextSearch) if (time <= now) void searchIn(context);
    for (const wait of waits.values()) if (wait.nextGlance <= now) void glance(wait);
    for (const [key, deadline] of pending) {
      if (isDue(deadline, now)) {
        pending.delete(key);
        announced.delete(key);
        void expire(deadline);
      } else if (isDue(deadline, now + NOTICE_MS) && announced.get(key) !== deadline.until) {
        announced.set(key, deadline.until);
        void announce(deadline);
      }
    }
  }, TICK_MS).unref();

  function client(name?: string): ClusterClient {
    const opened = contexts.client(name);
    if (!nextSearch.has(opened.context)) nextSearch.set(opened.context, 0);
    return opened;
  }
  function stop(): void {
    clearInterval(timer);
    deadlines.off('noted', note).off('waiting', noteWait);
  }
  return { contexts: { ...contexts, client }, stop };
}
