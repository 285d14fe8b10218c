import { setTimeout as sleep } from 'node:timers/promises';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { backOff } from '#core/list/back-off.ts';
import { type LoggedContainer, loggedContainers } from '#core/logs/containers.ts';
import { groupKindOf, nameOf, uidOf } from '#core/object/identity.ts';
import { controllerOf } from '#core/object/owner-references.ts';
import { labelSelectorText, nameSelector } from '#core/object/selectors.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { type Collection, isRefusal, itemsOf, Reflector } from '#server/cluster/resources/reflector.ts';
import { successorOf } from '#server/cluster/transport/retirement.ts';

const POD = { apiVersion: 'v1', kind: 'Pod' };
const JOB = { apiVersion: 'batch/v1', kind: 'Job' };

interface PodWatch {
  client: ClusterClient;
  signal: AbortSignal;
  /** All of them, after each change and after each recovery from a fault. */
  onContainers: (containers: LoggedContainer[]) => void;
  onFault: (failure: Failure) => void;
}

/** Follows a collection, and holds only a digest of each object, by its uid. */
function mirror<Digest>(
  { client, signal, onFault }: PodWatch,
  collection: Collection,
  digest: (object: JsonObject) => Digest,
  onChange: (all: Map<string, Digest>) => void,
): Promise<void> {
  const all = new Map<string, Digest>();
  return new Reflector(
    client,
    collection,
    {
      onPage(page, { first }) {
        if (first) all.clear();
        for (const item of itemsOf(page, collection)) all.set(uidOf(item), digest(item));
      },
      onEvent({ type, object }) {
        if (type === 'BOOKMARK') return;
        if (type === 'DELETED') all.delete(uidOf(object));
        else all.set(uidOf(object), digest(object));
        onChange(new Map(all));
      },
      onLive: () => onChange(new Map(all)),
      onFault,
    },
    signal,
  ).run();
}

function watchMatching(watch: PodWatch, scope: Partial<Collection>): Promise<void> {
  return mirror(watch, { ...POD, ...scope }, loggedContainers, (pods) =>
    watch.onContainers([...pods.values()].flat()),
  );
}

/** One who may read a Pod but not list it gets it read again after each refusal. */
function watchPod(watch: PodWatch, ref: ObjectRef): Promise<void> {
  async function readAlone(): Promise<void> {
    watch.onContainers(loggedContainers(await getObject(successorOf(watch.client), ref)));
  }
  const onFault = (failure: Failure): void => {
    if (failure.code === 'forbidden') readAlone().catch((error: unknown) => watch.onFault(asFailure(error)));
    else watch.onFault(failure);
  };
  return watchMatching(
    { ...watch, onFault },
    { namespace: ref.namespace, fieldSelector: nameSelector(ref.name) },
  );
}

/** A CronJob has no selector: its Pods are those of the Jobs that it owns. */
async function watchCronJob(watch: PodWatch, { namespace }: ObjectRef, uid: string): Promise<void> {
  let owners: Map<string, string | undefined> | undefined;
  let pods: { job?: string; containers: LoggedContainer[] }[] | undefined;
  const ownerOf = (object: JsonObject): string | undefined => controllerOf(object)?.uid;
  function tell(): void {
    if (owners && pods)
      watch.onContainers(
        pods.flatMap(({ job = '', containers }) => (owners?.get(job) === uid ? containers : [])),
      );
  }
  await Promise.all([
    mirror(watch, { ...JOB, namespace }, ownerOf, (all) => {
      owners = all;
      tell();
    }),
    mirror(
      watch,
      { ...POD, namespace, labelSelector: 'job-name' },
      (pod) => ({ job: ownerOf(pod), containers: loggedContainers(pod) }),
      (all) => {
        pods = [...all.values()];
        tell();
      },
    ),
  ]);
}

async function watchWorkload(watch: PodWatch, ref: ObjectRef): Promise<void> {
  const workload = await getObject(successorOf(watch.client), ref);
  if (groupKindOf(workload) === 'batch/CronJob') return watchCronJob(watch, ref, uidOf(workload));
  const selector = objectAt(workload, 'spec', 'selector');
  const isPlainMap = !('matchLabels' in selector || 'matchExpressions' in selector);
  const labelSelector = labelSelectorText(isPlainMap ? { matchLabels: selector } : selector);
  if (!labelSelector)
    throw new Failure('invalid', `${nameOf(ref)} has no selector that says which Pods are its.`);
  return watchMatching(watch, { namespace: ref.namespace, labelSelector });
}

const asFailure = (error: unknown): Failure =>
  isFailure(error) ? error : new Failure('internal', String(error));

/** Follows the containers of a Pod, or of a workload's Pods, until the signal fires. Never rejects. */
export async function watchPods(watch: PodWatch, ref: ObjectRef): Promise<void> {
  if (ref.apiVersion === POD.apiVersion && ref.kind === POD.kind) return watchPod(watch, ref);
  for (let failures = 0; !watch.signal.aborted; failures++) {
    try {
      return await watchWorkload(watch, ref);
    } catch (error) {
      const failure = asFailure(error);
      watch.onFault(failure);
      if (isRefusal(failure)) return;
      await sleep(backOff(failures), undefined, { ref: false });
    }
  }
}
