import { dig, type Json, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { conditionOf, holding } from './conditions.ts';

const STARTING = ['ContainerCreating', 'PodInitializing'];

export interface Trouble {
  reason: string;
  message?: string;
  container?: string;
  /** The run of the container whose log explains it. Absent if it has never run. */
  run?: 'current' | 'previous';
}

/** What keeps a Pod from working, if it is more than a normal start. */
export function troubleOf(pod: JsonObject): Trouble | undefined {
  const phase = stringAt(pod, 'status', 'phase');
  if (dig(pod, 'metadata', 'deletionTimestamp') || phase === 'Succeeded' || holding(pod, 'Ready'))
    return undefined;
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.reason === 'Unschedulable') return { reason: scheduled.reason, message: scheduled.text };
  const inContainer = containerStatuses(pod).map(containerTrouble).find(Boolean);
  if (phase !== 'Failed') return inContainer;
  const reason = stringAt(pod, 'status', 'reason');
  if (!reason) return inContainer ?? { reason: 'Failed' };
  return { ...inContainer, reason, message: stringAt(pod, 'status', 'message') };
}

/** A failing probe or mount shows only in events, so a Pod like this is in trouble if it has a warning. */
export function suspicionOf(pod: JsonObject): Omit<Trouble, 'reason'> | undefined {
  const over = dig(pod, 'metadata', 'deletionTimestamp') || stringAt(pod, 'status', 'phase') === 'Succeeded';
  if (over || holding(pod, 'Ready')) return undefined;
  const running = containerStatuses(pod).find(
    (status) => dig(status, 'ready') !== true && dig(status, 'state', 'running'),
  );
  return running ? { container: stringAt(running, 'name'), run: 'current' } : {};
}

export function containerStatuses(pod: JsonObject): Json[] {
  return [...listAt(pod, 'status', 'initContainerStatuses'), ...listAt(pod, 'status', 'containerStatuses')];
}

function containerTrouble(status: Json): Trouble | undefined {
  if (dig(status, 'ready') === true) return undefined;
  const container = stringAt(status, 'name');
  const ended = endingOf(dig(status, 'state', 'terminated'));
  if (ended) return { ...ended, container, run: 'current' };

  const lastRun = dig(status, 'lastState', 'terminated');
  const crash = endingOf(lastRun);
  const reason = stringAt(status, 'state', 'waiting', 'reason');
  // Between two crashes a container runs for a moment.
  if (!reason || STARTING.includes(reason)) return crash && { ...crash, container, run: 'previous' };
  const message = stringAt(status, 'state', 'waiting', 'message');
  if (reason !== 'CrashLoopBackOff') return { reason, message, container };
  return { reason, message: crash?.message ?? message, container, run: 'previous' };
}

function endingOf(terminated: Json | undefined): Pick<Trouble, 'reason' | 'message'> | undefined {
  const code = numberAt(terminated, 'exitCode');
  if (!code) return undefined;
  const reason = stringAt(terminated, 'reason') ?? 'Error';
  return { reason, message: `It exited with code ${code} (${reason}).` };
}
