import { text as readText } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { FailingPod, RolloutView } from '#core/api/rollout.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { suspicionOf, type Trouble, troubleOf } from '#core/readiness/pod-trouble.ts';
import { isObserved, rolloutOf } from '#core/readiness/readiness.ts';
import { isStranded, podCountsOf } from '#core/readiness/workloads.ts';
import { isOfNewestTemplate } from '#core/summary/pods.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, objectPath } from '#server/cluster/resources/objects.ts';
import { listEvents } from './events.ts';
import { readFamily } from './family.ts';

const PODS_SHOWN = 3;
const EVENTS_SHOWN = 5;
const LOG_TAIL = { tailLines: '30', limitBytes: '65536' };
/** A Node that is down must not hold back the rest of the answer. */
const LOG_TIMEOUT_MS = 4000;

export async function readRollout(client: ClusterClient, ref: ObjectRef): Promise<RolloutView> {
  const object = await getObject(client, ref);
  const { readiness, held } = rolloutOf(object, Date.now());
  const none = { total: 0, pods: [] };
  if (!isObserved(object)) return { readiness, failing: none };
  const counts = podCountsOf(object);
  if (readiness.state === 'ready') return { readiness, counts, failing: none };
  const failing = await failingPods(client, object).catch((error: unknown) => ({
    ...none,
    problem: problemOf(error, 'its Pods'),
  }));
  return { readiness, held, counts, failing };
}

async function failingPods(client: ClusterClient, object: JsonObject): Promise<RolloutView['failing']> {
  const family = await readFamily(client, object);
  // Those of an older template say nothing about an edit, unless they hold it up.
  const pods = family.pods.filter((pod) => isOfNewestTemplate(pod, family) || isStranded(pod, object));
  const troubled = pods.filter((pod) => troubleOf(pod));
  const examined = (troubled.length > 0 ? troubled : pods.filter((pod) => suspicionOf(pod))).slice(
    0,
    PODS_SHOWN,
  );
  const shown = (await Promise.all(examined.map((pod) => examine(client, pod, object)))).filter(
    (pod) => !!pod,
  );
  return { total: troubled.length || shown.length, pods: shown };
}

async function examine(
  client: ClusterClient,
  pod: JsonObject,
  owner: JsonObject,
): Promise<FailingPod | undefined> {
  const ref = refOf(pod);
  const events: FailingPod['events'] = await listEvents(client, ref, uidOf(pod)).then(
    (found) => ({ items: found.events.slice(0, EVENTS_SHOWN) }),
    (error: unknown) => ({ items: [], problem: problemOf(error, 'its events') }),
  );
  const [latest] = events.items;
  const trouble =
    troubleOf(pod) ?? (latest?.warning ? { ...suspicionOf(pod), reason: latest.reason } : undefined);
  if (!trouble) return undefined;
  const { reason, message, container } = trouble;
  const stranded = isStranded(pod, owner) ? { uid: uidOf(pod) } : undefined;
  return { ref, reason, message, container, stranded, events, log: await logTail(client, ref, trouble) };
}

async function logTail(
  client: ClusterClient,
  ref: ObjectRef,
  { container, run }: Trouble,
): Promise<FailingPod['log']> {
  const previous = run === 'previous';
  if (!run) return { text: '', previous, problem: 'There is no log, as the container has not started.' };
  const signal = AbortSignal.timeout(LOG_TIMEOUT_MS);
  try {
    const path = [...(await objectPath(client, ref)), 'log'];
    const query = { ...LOG_TAIL, container, previous: String(previous) };
    const text = await readText(await client.stream({ path, query, accept: '*/*', signal }));
    return { text: stripVTControlCharacters(text), previous };
  } catch (error) {
    if (signal.aborted) return { text: '', previous, problem: 'Its Node did not send the log in time.' };
    // A stream that is cut fails with a plain system error.
    const problem = isFailure(error) ? problemOf(error, 'its log') : 'The log was cut off.';
    return { text: '', previous, problem };
  }
}

export function problemOf(error: unknown, what: string): string {
  if (!isFailure(error)) throw error;
  return `${error.code === 'forbidden' ? 'You may not' : 'Could not'} read ${what}: ${error.message}`;
}
