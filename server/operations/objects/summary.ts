import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Summary, Usage } from '#core/api/summary.ts';
import { podHealth } from '#core/health/health.ts';
import { isObject, type JsonObject, listAt } from '#core/json/value.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import { nameSelector } from '#core/object/selectors.ts';
import { runsPods } from '#core/object/workload-kinds.ts';
import { containerLines } from '#core/summary/containers.ts';
import { conditionLines, factsOf } from '#core/summary/facts.ts';
import { familyHealth } from '#core/summary/health.ts';
import { type Family, podLine, refusalsOf, worstFirst } from '#core/summary/pods.ts';
import { usageOf } from '#core/summary/usage.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { listEvents, newestFirst } from './events.ts';
import { podSelectorOf, readFamily, readOwners } from './family.ts';
import { problemOf } from './rollout.ts';

const PODS_SHOWN = 200;
/** A field selector names one object, and the API server goes through all of a namespace's events for each. */
const PODS_WITH_EVENTS = 5;
const EVENTS_SHOWN = 50;
const METRICS_API = ['apis', 'metrics.k8s.io', 'v1beta1'];

async function getWorkload(client: ClusterClient, ref: ObjectRef): Promise<JsonObject> {
  if (!runsPods(ref)) throw new Failure('invalid', `${describeRef(ref)} is neither a Pod nor a workload.`);
  return getObject(client, ref);
}

export async function readSummary(client: ClusterClient, ref: ObjectRef): Promise<Summary> {
  const object = await getWorkload(client, ref);
  const { problem, ...family }: Family & { problem?: string } = await readFamily(client, object).catch(
    (error: unknown) => ({ object, between: [], pods: [], problem: problemOf(error, 'its Pods') }),
  );
  const now = Date.now();
  const ranked = family.pods
    .map((pod) => ({ pod, line: podLine(pod, podHealth(pod, now), family) }))
    .toSorted((a, b) => worstFirst(a.line, b.line));
  const heard = ranked.slice(0, PODS_WITH_EVENTS);
  const events = await readEvents(client, [
    object,
    ...family.between.slice(0, 1),
    ...heard.map(({ pod }) => pod),
  ]);
  const owners = await readOwners(client, object);
  // Some causes show only in an event.
  for (const { pod, line } of heard) line.health = podHealth(pod, now, events.byUid.get(uidOf(pod)));
  const lines = ranked.map(({ line }) => line).toSorted(worstFirst);
  const recent = [...events.byUid.values()]
    .flat()
    .toSorted((a, b) => newestFirst(a, b) || Number(b.warning) - Number(a.warning));
  return {
    ...familyHealth(family, owners, events.byUid, now),
    facts: factsOf(object),
    pods: {
      total: lines.length,
      items: lines.slice(0, PODS_SHOWN),
      selector: podSelectorOf(family),
      problem,
    },
    unscheduled: refusalsOf(family.pods),
    containers: containerLines(object),
    conditions: conditionLines(object),
    events: { items: recent.slice(0, EVENTS_SHOWN), pods: heard.length, problem: events.problem },
  };
}

async function readEvents(
  client: ClusterClient,
  objects: JsonObject[],
): Promise<{ byUid: Map<string, Summary['events']['items']>; problem?: string }> {
  const refs = new Map(objects.map((object) => [uidOf(object), refOf(object)]));
  try {
    const lists = [...refs].map(async ([uid, object]) => {
      const { events } = await listEvents(client, object, uid);
      return [uid, events.map((event) => Object.assign(event, { object }))] as const;
    });
    return { byUid: new Map(await Promise.all(lists)) };
  } catch (error) {
    return { byUid: new Map(), problem: problemOf(error, 'its events') };
  }
}

/** Apart from the summary, which must not wait for a metrics server that is down. */
export async function readUsage(client: ClusterClient, ref: ObjectRef, signal?: AbortSignal): Promise<Usage> {
  const object = await getWorkload(client, ref);
  const { namespace = '', name } = refOf(object);
  try {
    const family = await readFamily(client, object);
    const labelSelector = podSelectorOf(family);
    const { body } = await client.request({
      path: [...METRICS_API, 'namespaces', namespace, 'pods'],
      query: labelSelector ? { labelSelector } : { fieldSelector: nameSelector(name) },
      signal,
    });
    const names = new Set(family.pods.map((pod) => refOf(pod).name));
    const metrics = listAt(body, 'items').filter(isObject);
    return { served: true, ...usageOf(metrics.filter((each) => names.has(refOf(each).name))) };
  } catch (error) {
    if (isFailure(error, 'not-found')) return { served: false, ...usageOf([]) };
    return { served: true, ...usageOf([]), problem: problemOf(error, 'its usage') };
  }
}
