import { type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { type NewEvent, timestamp } from '../writes.ts';
import { type Fault, faultOf, imageOf, type MissingConfig, nameOf, pulledEvent, warning } from './faults.ts';

/** A container that is `held` has not had its turn: it waits for a volume or for an init container. */
interface Run {
  container: Json;
  held: boolean;
  fault?: Fault;
}

const works = ({ held, fault }: Run): boolean => !held && !fault;
const hasRun = ({ held, fault }: Run): boolean => !held && (!fault?.waiting || !!fault.ending);
const finalEnding = ({ fault }: Run): Fault['ending'] => (fault?.waiting ? undefined : fault?.ending);

/** What a Pod comes to on a Node where every program starts at once, and every task succeeds. */
export function settle(pod: JsonObject, missing: MissingConfig): { status: JsonObject; events: NewEvent[] } {
  const now = timestamp();
  const mounted = missing.volumes.size === 0;
  const runOf = (container: Json, after: Run[]): Run =>
    mounted && after.every(works)
      ? { container, held: false, fault: faultOf(pod, container, missing) }
      : { container, held: true };
  const init: Run[] = [];
  for (const container of listAt(pod, 'spec', 'initContainers')) init.push(runOf(container, init));
  const main = listAt(pod, 'spec', 'containers').map((container) => runOf(container, init));

  const isTask = stringAt(pod, 'spec', 'restartPolicy') !== 'Always';
  const finished = isTask && main.every(works);
  const failed =
    init.some(finalEnding) || (main.some(finalEnding) && main.every((run) => works(run) || finalEnding(run)));
  const running = main.every(hasRun) || stringAt(pod, 'status', 'phase') === 'Running';
  const isSidecar = ({ container }: Run): boolean => stringAt(container, 'restartPolicy') === 'Always';
  const heldAs = init.length > 0 ? 'PodInitializing' : 'ContainerCreating';
  const ready = finished ? { reason: 'PodCompleted' } : unmet(main, 'ContainersNotReady', 'unready');
  const conditions = {
    PodReadyToStartContainers: mounted ? undefined : {},
    Initialized: unmet(init, 'ContainersNotInitialized', 'incomplete'),
    ContainersReady: ready,
    Ready: ready,
  };

  const status = {
    phase: failed ? 'Failed' : finished ? 'Succeeded' : running ? 'Running' : 'Pending',
    startTime: stringAt(pod, 'status', 'startTime') ?? now,
    conditions: [
      ...listAt(pod, 'status', 'conditions').filter(
        (other) => !Object.hasOwn(conditions, stringAt(other, 'type') ?? ''),
      ),
      ...Object.entries(conditions).map(([type, whyNot]) => ({
        type,
        status: whyNot ? 'False' : 'True',
        lastTransitionTime: now,
        ...whyNot,
      })),
    ],
    initContainerStatuses: init.map((run) => containerStatus(run, finished || !isSidecar(run), heldAs, now)),
    containerStatuses: main.map((run) => containerStatus(run, isTask, heldAs, now)),
  };
  const events = [
    ...[...missing.volumes].map(([volume, complaint]) =>
      warning('FailedMount', `MountVolume.SetUp failed for volume "${volume}" : ${complaint}`),
    ),
    ...[...init, ...main]
      .filter(({ held }) => !held)
      .flatMap(({ container, fault }) => fault?.events ?? [pulledEvent(container)]),
  ];
  return { status, events };
}

function unmet(runs: Run[], reason: string, adjective: string): JsonObject | undefined {
  const names = runs.filter((run) => !works(run)).map(({ container }) => nameOf(container));
  if (names.length === 0) return undefined;
  return { reason, message: `containers with ${adjective} status: [${names.join(' ')}]` };
}

function containerStatus(run: Run, ends: boolean, heldAs: string, now: string): JsonObject {
  const { container, held, fault } = run;
  const times = { startedAt: now, finishedAt: now };
  const waiting = held ? { reason: heldAs } : fault?.waiting;
  const ending = ends && works(run) ? { exitCode: 0, reason: 'Completed' } : finalEnding(run);
  const lastEnding = waiting && fault?.ending;
  const active: JsonObject = ending
    ? { terminated: { ...ending, ...times } }
    : { running: { startedAt: now } };
  return {
    name: nameOf(container),
    image: imageOf(container),
    imageID: '',
    restartCount: lastEnding ? 1 : 0,
    lastState: lastEnding ? { terminated: { ...lastEnding, ...times } } : {},
    ready: works(run) && !ending,
    started: !waiting && !ending,
    state: waiting ? { waiting } : active,
  };
}
