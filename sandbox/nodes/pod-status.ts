import { type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { timestamp } from '../writes.ts';

type State = 'running' | 'completed' | 'unpullable' | 'crashing' | 'initializing';

const CONDITIONS = ['PodReadyToStartContainers', 'Initialized', 'ContainersReady', 'Ready'];

export const imageOf = (container: Json): string => stringAt(container, 'image') ?? '';

export function isUnpullable(container: Json): boolean {
  return /broken|missing/i.test(imageOf(container));
}

export function isCrashing(container: Json): boolean {
  return /:[^/]*crash[^/]*$/i.test(imageOf(container)) && !isUnpullable(container);
}

const fails = (container: Json): boolean => isUnpullable(container) || isCrashing(container);

/** The status that a Pod settles in on a Node where every program starts at once, and every task succeeds. */
export function settledStatus(pod: JsonObject): JsonObject {
  const now = timestamp();
  const initContainers = listAt(pod, 'spec', 'initContainers');
  const containers = listAt(pod, 'spec', 'containers');
  const initialized = !initContainers.some(fails);
  const started = initialized && !containers.some(fails);
  const pulled = initialized && !containers.some(isUnpullable);
  const isTask = stringAt(pod, 'spec', 'restartPolicy') !== 'Always';
  const wasRunning = stringAt(pod, 'status', 'phase') === 'Running';
  const finished = started && isTask;

  const initState = (container: Json): State =>
    stringAt(container, 'restartPolicy') === 'Always' && !finished ? 'running' : 'completed';
  const mainState = isTask ? 'completed' : 'running';
  const holds = (type: string): boolean =>
    type.endsWith('Ready') ? started && !isTask : type !== 'Initialized' || initialized;

  return {
    phase: finished ? 'Succeeded' : pulled || wasRunning ? 'Running' : 'Pending',
    startTime: stringAt(pod, 'status', 'startTime') ?? now,
    conditions: [
      ...listAt(pod, 'status', 'conditions').filter(
        (other) => !CONDITIONS.includes(stringAt(other, 'type') ?? ''),
      ),
      ...CONDITIONS.map((type) => ({
        type,
        status: holds(type) ? 'True' : 'False',
        lastTransitionTime: now,
      })),
    ],
    initContainerStatuses: initContainers.map((container) =>
      containerStatus(container, initState(container), now),
    ),
    containerStatuses: containers.map((container) =>
      containerStatus(container, initialized ? mainState : 'initializing', now),
    ),
  };
}

function containerStatus(container: Json, ifPulled: State, now: string): JsonObject {
  const image = imageOf(container);
  const crashes = isCrashing(container) && ifPulled !== 'initializing';
  const state = isUnpullable(container) ? 'unpullable' : crashes ? 'crashing' : ifPulled;
  const crash = { exitCode: 1, reason: 'Error', startedAt: now, finishedAt: now };
  const details: Record<State, JsonObject> = {
    running: { running: { startedAt: now } },
    completed: { terminated: { exitCode: 0, reason: 'Completed', startedAt: now, finishedAt: now } },
    unpullable: { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } },
    crashing: { waiting: { reason: 'CrashLoopBackOff', message: 'Back-off restarting failed container' } },
    initializing: { waiting: { reason: 'PodInitializing' } },
  };
  const running = state === 'running';
  const name = stringAt(container, 'name') ?? '';
  return {
    name,
    image,
    imageID: '',
    restartCount: crashes ? 1 : 0,
    lastState: crashes ? { terminated: crash } : {},
    ready: running,
    started: running,
    state: details[state],
  };
}
