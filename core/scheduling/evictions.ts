import type { Taint, NodePod, Toleration } from '#core/api/scheduling.ts';
import { type JsonObject, listAt } from '#core/json/value.ts';
import { countOf } from '#core/words.ts';
import { describeTaint, readTaint, type Stay, stayUnder } from './taints.ts';

export interface Eviction extends Stay {
  pod: NodePod;
  /**
   * `starts`: the change starts the clock. `running`: the Node's present taints have, and the controller does
   * not move a deadline. `stops`: the change calls that eviction off.
   */
  clock: 'starts' | 'running' | 'stops';
}

export const taintsOn = (node: JsonObject): Taint[] => listAt(node, 'spec', 'taints').map(readTaint);

export function shortestStay(taints: readonly Taint[], tolerations: Toleration[]): Stay | undefined {
  return taints
    .map((taint) => stayUnder(taint, tolerations))
    .filter(({ seconds }) => seconds < Infinity)
    .toSorted((a, b) => a.seconds - b.seconds || Number(!!a.toleration) - Number(!!b.toleration))[0];
}

/** What becomes of a Node's Pods when its taints go from `before` to `after`. The soonest come first. */
export function evictionsOf(pods: readonly NodePod[], before: Taint[], after: Taint[]): Eviction[] {
  return pods
    .flatMap((pod): Eviction[] => {
      const [old, next] = [before, after].map((taints) => shortestStay(taints, pod.tolerations));
      if (!next) return old ? [{ ...old, pod, clock: 'stops' }] : [];
      const restarts = !old || (!next.toleration && !!old.toleration);
      return [restarts ? { ...next, pod, clock: 'starts' } : { ...old, pod, clock: 'running' }];
    })
    .toSorted((a, b) => Number(a.clock === 'stops') - Number(b.clock === 'stops') || a.seconds - b.seconds);
}

/** "This evicts 3 Pods at once, and 1 Pod after 300 s." */
export function summarise(evictions: readonly Eviction[]): string | undefined {
  const delays = evictions.filter(({ clock }) => clock === 'starts').map(({ seconds }) => seconds);
  if (delays.length === 0) return undefined;
  const later = delays.filter((seconds) => seconds > 0);
  const range = [...new Set([Math.min(...later), Math.max(...later)])].join(' to ');
  const parts = [
    later.length < delays.length && `${countOf(delays.length - later.length, 'Pod')} at once`,
    later.length > 0 && `${countOf(later.length, 'Pod')} after ${range} s`,
  ];
  return `This evicts ${parts.filter(Boolean).join(', and ')}, whatever their disruption budgets say.`;
}

/** What a change of its own tolerations does to a Pod that runs under these taints. */
export function warnOfTolerations(
  taints: Taint[],
  before: Toleration[],
  after: Toleration[],
): string | undefined {
  const [old, next] = [before, after].map((tolerations) => shortestStay(taints, tolerations));
  if (!next || next.seconds === old?.seconds) return undefined;
  if (old) return describeCountdown(old.taint);
  return `This evicts the Pod ${describeDelay(next.seconds)}: its Node has the taint ${describeTaint(next.taint)}.`;
}

export const describeDelay = (seconds: number): string => (seconds > 0 ? `after ${seconds} s` : 'at once');

export const describeCountdown = (taint: Taint): string =>
  `The taint ${describeTaint(taint)} is counting down to this Pod's eviction, and a new time limit does not move the deadline. To call it off, remove the limit or the taint.`;
