import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { parseQuantity } from '#core/object/quantity.ts';
import type { NewEvent } from '../writes.ts';

/** The kubelet's complaint about each volume and each container that lacks a ConfigMap or a Secret, by name. */
export interface MissingConfig {
  volumes: Map<string, string>;
  containers: Map<string, string>;
}

/** What goes wrong with a container, in a real kubelet's words. */
export interface Fault {
  /** Absent if it runs and is only not ready, or has ended for good. */
  waiting?: { reason: string; message: string };
  /** How its last run ended. Absent if none has. */
  ending?: { exitCode: number; reason: string };
  events: NewEvent[];
}

/** What an image tagged `oom` needs. */
const OOM_APPETITE = 512 * 1024 ** 2;
const KILLED = 137;

export const nameOf = (item: Json): string => stringAt(item, 'name') ?? '';
export const imageOf = (container: Json): string => stringAt(container, 'image') ?? '';
export const warning = (reason: string, message: string): NewEvent => ({ type: 'Warning', reason, message });
const normal = (reason: string, message: string): NewEvent => ({ type: 'Normal', reason, message });

export function containersOf(pod: JsonObject): Json[] {
  return [...listAt(pod, 'spec', 'initContainers'), ...listAt(pod, 'spec', 'containers')];
}

export const pulledEvent = (container: Json): NewEvent =>
  normal('Pulled', `Pulled image "${imageOf(container)}"`);

/** The first thing that stops a container, in the order in which a kubelet would meet them. */
export function faultOf(pod: JsonObject, container: Json, missing: MissingConfig): Fault | undefined {
  if (/broken|missing/i.test(imageOf(container))) return pullFault(imageOf(container));
  const complaint = missing.containers.get(nameOf(container));
  const fault = complaint ? configFault(complaint) : runFault(pod, container);
  return fault && { ...fault, events: [pulledEvent(container), ...fault.events] };
}

function pullFault(image: string): Fault {
  const message = `Back-off pulling image "${image}"`;
  return {
    waiting: { reason: 'ImagePullBackOff', message },
    events: [warning('Failed', `Failed to pull image "${image}": not found`), normal('BackOff', message)],
  };
}

function configFault(message: string): Fault {
  return {
    waiting: { reason: 'CreateContainerConfigError', message },
    events: [warning('Failed', `Error: ${message}`)],
  };
}

function runFault(pod: JsonObject, container: Json): Fault | undefined {
  const tag = /:([^/]*)$/.exec(imageOf(container))?.[1]?.toLowerCase() ?? '';
  if (tag.includes('crash')) return crashLoop(pod, container, { exitCode: 1, reason: 'Error' });
  const limit = parseQuantity(dig(container, 'resources', 'limits', 'memory')) ?? Infinity;
  if (tag.includes('oom') && limit < OOM_APPETITE)
    return crashLoop(pod, container, { exitCode: KILLED, reason: 'OOMKilled' });
  return tag.includes('unhealthy') ? probeFault(pod, container) : undefined;
}

function crashLoop(
  pod: JsonObject,
  container: Json,
  ending: Fault['ending'],
  before: NewEvent[] = [],
): Fault {
  if (stringAt(pod, 'spec', 'restartPolicy') === 'Never') return { ending, events: before };
  const { name, namespace } = refOf(pod);
  const [which, where] = [nameOf(container), `${name}_${namespace}(${uidOf(pod)})`];
  return {
    waiting: {
      reason: 'CrashLoopBackOff',
      message: `back-off 10s restarting failed container=${which} pod=${where}`,
    },
    ending,
    events: [...before, warning('BackOff', `Back-off restarting failed container ${which} in pod ${where}`)],
  };
}

function probeFault(pod: JsonObject, container: Json): Fault | undefined {
  const probe = ['Startup', 'Liveness', 'Readiness'].find((type) =>
    dig(container, `${type.toLowerCase()}Probe`),
  );
  if (!probe) return undefined;
  const failed = warning('Unhealthy', `${probe} probe failed: HTTP probe failed with statuscode: 503`);
  if (probe === 'Readiness') return { events: [failed] };
  const killing = `Container ${nameOf(container)} failed ${probe.toLowerCase()} probe, will be restarted`;
  return crashLoop(pod, container, { exitCode: KILLED, reason: 'Error' }, [
    failed,
    normal('Killing', killing),
  ]);
}
