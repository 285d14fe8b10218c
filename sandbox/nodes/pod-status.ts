import { type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { timestamp } from '../writes.ts';

type State = 'running' | 'completed' | 'unpullable' | 'initializing';

const CONDITIONS = ['PodReadyToStartContainers', 'Initialized', 'ContainersReady', 'Ready'];

export const imageOf = (container: Json): string => stringAt(container, 'image') ?? '';

/** The one way to make a simulated Pod fail. */
export function isUnpullable(container: Json): boolean {
  return /broken|missing/i.test(imageOf(container));
}

/** The status that a Pod settles in on a Node where every program starts at once, and every task succeeds. */
export function settledStatus(pod: JsonObject): JsonObject {
  const now = timestamp();
  const initContainers = listAt(pod, 'spec', 'initContainers');
  const containers = listAt(pod, 'spec', 'containers');
  const initialized = !initContainers.some(isUnpullable);
  const started = initialized && !containers.some(isUnpullable);
  const isTask = stringAt(pod, 'spec', 'restartPolicy') !== 'Always';
  const wasRunning = stringAt(pod, 'status', 'phase') === 'Running';
  const finished = started && isTask;

  const initState = (container: Json): State =>
    stringAt(container, 'restartPolicy') === 'Always' && !finished ? 'running' : 'completed';
  const mainState = isTask ? 'completed' : 'running';
  const holds = (type: string): boolean =>
    type.endsWith('Ready') ? started && !isTask : type !== 'Initialized' || initialized;

  return {
    phase: finished ? 'Succeeded' : started || wasRunning ? 'Running' : 'Pending',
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
  const state = isUnpullable(container) ? 'unpullable' : ifPulled;
  const details: Record<State, JsonObject> = {
    running: { running: { startedAt: now } },
    completed: { terminated: { exitCode: 0, reason: 'Completed', startedAt: now, finishedAt: now } },
    unpullable: { waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` } },
    initializing: { waiting: { reason: 'PodInitializing' } },
  };
  const running = state === 'running';
  const name = stringAt(container, 'name') ?? '';
  return {
    name,
    image,
    imageID: '',
    restartCount: 0,
    ready: running,
    started: running,
    state: details[state],
  };
}
