import { isDeepStrictEqual } from 'node:util';
import { dig, equal, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { objectPath } from '#server/cluster/resources/objects.ts';
import { LOOPBACK } from '../control-plane/ports.ts';
import { type Runtime, runController } from '../controller.ts';
import { mergePatch, recordEvent } from '../writes.ts';
import { containersOf, imageOf, type MissingConfig } from './faults.ts';
import { serveLogs } from './log-server.ts';
import { findMissingConfig } from './missing-config.ts';
import { NODES, registerNodes } from './nodes.ts';
import { settle } from './pod-status.ts';

/** How often a Pod that lacks a ConfigMap or a Secret is tried again. */
const RETRY_MS = 1000;

/** Registers the simulated Nodes, and reports status and events, as a kubelet would, for the Pods that are bound to them. */
export async function simulateNodes(runtime: Runtime, folder: string): Promise<void> {
  const { client } = runtime;
  let addresses = 0;
  const nextAddress = (): string => `10.244.${(++addresses >> 7) & 255}.${(addresses & 127) + 1}`;

  /** What each Pod that waits for a ConfigMap or a Secret was last said to lack, by uid. */
  const lacking = new Map<string, MissingConfig>();

  async function run(pod: JsonObject): Promise<number | undefined> {
    const uid = uidOf(pod);
    const isNew = needsStart(pod);
    if (!isNew && !lacking.has(uid)) return undefined;
    const missing = await findMissingConfig(client, pod);
    if (isNew || !isDeepStrictEqual(missing, lacking.get(uid)))
      await start(client, pod, missing, stringAt(pod, 'status', 'podIP') ?? nextAddress());
    if (missing.volumes.size + missing.containers.size > 0) lacking.set(uid, missing);
    else lacking.delete(uid);
    return lacking.has(uid) ? RETRY_MS : undefined;
  }

  await registerNodes(client, await serveLogs(runtime, folder));
  runController(runtime, { apiVersion: 'v1', kind: 'Pod' }, async (pod, deleted) => {
    if (deleted) lacking.delete(uidOf(pod));
    if (deleted || !NODES.some(({ name }) => name === stringAt(pod, 'spec', 'nodeName'))) return undefined;
    if (!dig(pod, 'metadata', 'deletionTimestamp')) return run(pod);
    await finishDeletion(client, pod);
    return undefined;
  });
}

/** True of a new Pod, and of one whose image was changed in place. */
function needsStart(pod: JsonObject): boolean {
  if (['Succeeded', 'Failed'].includes(stringAt(pod, 'status', 'phase') ?? '')) return false;
  const reported = [
    ...listAt(pod, 'status', 'initContainerStatuses'),
    ...listAt(pod, 'status', 'containerStatuses'),
  ];
  return !equal(containersOf(pod).map(imageOf), reported.map(imageOf));
}

async function start(
  client: ClusterClient,
  pod: JsonObject,
  missing: MissingConfig,
  podIP: string,
): Promise<void> {
  const { status, events } = settle(pod, missing);
  const patch = {
    metadata: { resourceVersion: resourceVersionOf(pod) },
    status: { ...status, hostIP: LOOPBACK, podIP },
  };
  await mergePatch(client, pod, patch, { manager: 'kubelet', subresource: 'status' });
  for (const event of events) await recordEvent(client, pod, 'simulated-kubelet', event);
}

async function finishDeletion(client: ClusterClient, pod: JsonObject): Promise<void> {
  if (dig(pod, 'metadata', 'deletionGracePeriodSeconds') === 0) return;
  const body = { gracePeriodSeconds: 0, preconditions: { uid: uidOf(pod) } };
  await client.request({ method: 'DELETE', path: await objectPath(client, refOf(pod)), body });
}
