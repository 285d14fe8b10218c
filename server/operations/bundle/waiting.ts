import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import { stillMissing, WORKLOAD_KINDS } from '#core/bundle/cluster-ready.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { readinessOf } from '#core/readiness/readiness.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { poll, type Run } from './run.ts';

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

/** Returns why the object is not ready, if it failed or the run ended first. */
export async function awaitReady(
  run: Run,
  find: () => Promise<ObjectRef | undefined>,
  onWaiting: (why: string) => void,
): Promise<string | undefined> {
  let why = 'It was not looked at.';
  let state = '';
  await poll(run, async () => {
    const previous = why;
    try {
      const ref = await find();
      why = 'Its kind is not served.';
      if (ref) ({ state, message: why = '' } = readinessOf(await getObject(run.client, ref), Date.now()));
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

/** The object that a `depends-on` reference names, at its kind's preferred version. */
export async function resolveId({ client }: Run, id: string): Promise<ObjectRef | undefined> {
  const parts = id.split('/');
  const [kind = '', name = ''] = parts.slice(-2);
  const { resources } = await discover(client, { fresh: true });
  const resource = resources.find((each) => groupKindOf(each) === `${parts[0]}/${kind}`);
  return (
    resource && {
      apiVersion: resource.apiVersion,
      kind,
      name,
      namespace: parts.length === 5 ? parts[2] : undefined,
    }
  );
}
