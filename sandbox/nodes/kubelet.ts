import { dig, equal, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { objectPath } from '#server/cluster/resources/objects.ts';
import { LOOPBACK } from '../control-plane/ports.ts';
import { type Runtime, runController } from '../controller.ts';
import { type NewEvent, mergePatch, recordEvent } from '../writes.ts';
import { serveLogs } from './log-server.ts';
import { NODES, registerNodes } from './nodes.ts';
import { imageOf, isCrashing, isUnpullable, settledStatus } from './pod-status.ts';

/** Registers the simulated Nodes, and reports status and events, as a kubelet would, for the Pods that are bound to them. */
export async function simulateNodes(runtime: Runtime, folder: string): Promise<void> {
  const { client } = runtime;
  let addresses = 0;
  const nextAddress = (): string => `10.244.${(++addresses >> 7) & 255}.${(addresses & 127) + 1}`;

  await registerNodes(client, await serveLogs(runtime, folder));
  runController(runtime, { apiVersion: 'v1', kind: 'Pod' }, async (pod, deleted) => {
    const node = NODES.find(({ name }) => name === stringAt(pod, 'spec', 'nodeName'));
    if (deleted || !node) return undefined;
    if (dig(pod, 'metadata', 'deletionTimestamp')) await finishDeletion(client, pod);
    else if (needsStart(pod)) await start(client, pod, stringAt(pod, 'status', 'podIP') ?? nextAddress());
    return undefined;
  });
}

function containersOf(pod: JsonObject): Json[] {
  return [...listAt(pod, 'spec', 'initContainers'), ...listAt(pod, 'spec', 'containers')];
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

async function start(client: ClusterClient, pod: JsonObject, podIP: string): Promise<void> {
  const patch = {
    metadata: { resourceVersion: resourceVersionOf(pod) },
    status: { ...settledStatus(pod), hostIP: LOOPBACK, podIP },
  };
  await mergePatch(client, pod, patch, { manager: 'kubelet', subresource: 'status' });
  for (const event of containersOf(pod).flatMap(eventsOf)) {
    await recordEvent(client, pod, 'simulated-kubelet', event);
  }
}

function eventsOf(container: Json): NewEvent[] {
  const image = imageOf(container);
  const pulled: NewEvent = { type: 'Normal', reason: 'Pulled', message: `Pulled image "${image}"` };
  if (isCrashing(container)) {
    const message = `Back-off restarting failed container ${stringAt(container, 'name')}`;
    return [pulled, { type: 'Warning', reason: 'BackOff', message }];
  }
  if (!isUnpullable(container)) return [pulled];
  return [
    { type: 'Warning', reason: 'Failed', message: `Failed to pull image "${image}": not found` },
    { type: 'Normal', reason: 'BackOff', message: `Back-off pulling image "${image}"` },
  ];
}

async function finishDeletion(client: ClusterClient, pod: JsonObject): Promise<void> {
  if (dig(pod, 'metadata', 'deletionGracePeriodSeconds') === 0) return;
  const body = { gracePeriodSeconds: 0, preconditions: { uid: uidOf(pod) } };
  await client.request({ method: 'DELETE', path: await objectPath(client, refOf(pod)), body });
}
