import { Failure, isFailure } from '#core/api/failure.ts';
import type { Readiness } from '#core/api/rollout.ts';
import { stillMissing, WORKLOAD_KINDS } from '#core/bundle/cluster-ready.ts';
import { CRD } from '#core/bundle/members.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupKindOf, refOf, resourceVersionOf } from '#core/object/identity.ts';
import { nameSelector } from '#core/object/selectors.ts';
import { completionOf, runsToCompletion } from '#core/readiness/completion.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { collectionPath, getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { watch } from '#server/cluster/resources/watch.ts';
import { findObject, poll, type Run } from './run.ts';

async function whatIsMissing({ client, options, signal }: Run, apiOnly: boolean): Promise<string[]> {
  try {
    (await client.stream({ path: ['readyz'], signal })).resume();
    if (apiOnly) return [];
    const [nodes, ...workloads] = await Promise.all([
      listObjects(client, { apiVersion: 'v1', kind: 'Node' }),
      ...WORKLOAD_KINDS.map((kind) =>
        listObjects(client, { apiVersion: 'apps/v1', kind }, { namespace: 'kube-system' }),
      ),
    ]);
    return stillMissing(nodes, workloads.flat(), options.minNodes ?? 1);
  } catch (error) {
    if (!isFailure(error) && !signal.aborted) throw error;
    // A new cluster refuses credentials and rights for a moment, too.
    return [`the API server${isFailure(error) ? ` (${error.message})` : ''}`];
  }
}

/** Waits until the cluster is up. Returns what it was still waiting for if the run ended first. */
export async function passGate(
  run: Run,
  onWaiting: (waitingFor: string[]) => void,
  { apiOnly = false } = {},
): Promise<string[]> {
  let told = ['the API server'];
  await poll(run, async () => {
    const missing = await whatIsMissing(run, apiOnly);
    if (run.signal.aborted) return false;
    if (missing.join() !== told.join()) onWaiting((told = missing));
    return missing.length === 0;
  });
  return told;
}

export type Judge = (object: JsonObject, now: number) => Readiness;

/** Returns why the object is not ready, if it failed or the run ended first. */
export async function awaitReady(
  run: Run,
  read: () => Promise<JsonObject>,
  judge: Judge,
  onWaiting: (why: string) => void,
): Promise<string | undefined> {
  let why = 'It was not looked at.';
  let state = '';
  await poll(run, async () => {
    const previous = why;
    try {
      ({ state, message: why = '' } = judge(await read(), Date.now()));
    } catch (error) {
      if (!isFailure(error)) throw error;
      why = error.message;
      if (!isFailure(error, 'not-found', 'unavailable')) state = 'failed';
    }
    const isOver = state === 'ready' || state === 'failed';
    if (!isOver && why !== previous) onWaiting(why);
    return isOver;
  });
  return state === 'ready' ? undefined : why;
}

const hasEnded = (object: JsonObject): boolean =>
  ['ready', 'failed'].includes(completionOf(object, Date.now()).state);

/** Watches an object from the version that was applied until it has ended or is gone. Returns the last that was seen. */
async function follow({ client, signal }: Run, applied: JsonObject, seconds: number): Promise<JsonObject> {
  const ref = refOf(applied);
  const seen = new AbortController();
  let last = applied;
  const path = await collectionPath(client, ref, ref.namespace);
  await watch(
    client,
    { path, query: { fieldSelector: nameSelector(ref.name) } },
    {
      resourceVersion: resourceVersionOf(applied),
      seconds,
      signal: AbortSignal.any([signal, seen.signal]),
      onOpen: () => {},
      onEvent({ type, object }) {
        if (type !== 'BOOKMARK' && !hasEnded(last)) last = object;
        if (type === 'DELETED' || hasEnded(last)) seen.abort();
      },
    },
  ).catch((error: unknown) => {
    if (!isFailure(error) && !signal.aborted) throw error;
  });
  return last;
}

async function readApplied(run: Run, applied: JsonObject): Promise<JsonObject> {
  if (!runsToCompletion(applied)) return getObject(run.client, refOf(applied));
  const live = await findObject(run.client, refOf(applied));
  if (live) return live;
  // A Job can be deleted the moment it ends, and a watch replays that.
  const last = await follow(run, applied, 5);
  if (hasEnded(last)) return last;
  throw new Failure('stale', 'It was deleted, and was not seen to complete.');
}

/**
 * Each call is a further look at an applied object. Reading a large CRD again and again slows the API server that is
 * establishing it, so a new CRD is watched, and is read only if the watch is refused or does not settle it.
 */
export function looksAt(run: Run, applied: JsonObject): () => Promise<JsonObject> {
  const isNewDefinition = groupKindOf(applied) === CRD && !hasEnded(applied);
  const first = isNewDefinition ? [async () => applied, () => follow(run, applied, 15)] : [];
  return () => first.shift()?.() ?? readApplied(run, applied);
}

/** The object that a `depends-on` reference names, at its kind's preferred version. */
export async function readById({ client }: Run, id: string): Promise<JsonObject> {
  const parts = id.split('/');
  const [kind = '', name = ''] = parts.slice(-2);
  const { resources } = await discover(client, { fresh: true });
  const resource = resources.find((each) => groupKindOf(each) === `${parts[0]}/${kind}`);
  if (!resource) throw new Failure('not-found', 'Its kind is not served.');
  const namespace = parts.length === 5 ? parts[2] : undefined;
  return getObject(client, { apiVersion: resource.apiVersion, kind, name, namespace });
}
