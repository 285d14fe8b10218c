import type { NodeFacts, Taint, Verdict } from '#core/api/scheduling.ts';
import type { PodToleration } from './injected.ts';
import { describeRequirement, labelOn, meets, type Term } from './node-affinity.ts';
import type { Placement } from './placement.ts';
import {
  CORDON,
  describeTaint,
  describeToleration,
  isCordon,
  stayUnder,
  withoutTimestamp,
} from './taints.ts';

export const NOT_CONSIDERED = [
  'free resources and host ports',
  'Pod affinity and topology spread',
  'volumes',
  'scheduling gates and other schedulers',
  'what admission webhooks add',
];

/** From best to worst. */
export const VERDICTS: Verdict[] = ['schedulable', 'discouraged', 'evicted', 'blocked'];

export interface Finding {
  verdict: Verdict;
  reason: string;
  taint?: Taint;
  toleration?: PodToleration;
  evictedAfter?: number;
}

export interface Judgement {
  verdict: Verdict;
  evictedAfter?: number;
  /** The worst comes first. */
  findings: Finding[];
}

const blocked = (reason: string): Finding => ({ verdict: 'blocked', reason });

function judgeTaint(found: Taint, tolerations: PodToleration[]): Finding {
  const { toleration, seconds } = stayUnder(found, tolerations);
  const taint = withoutTimestamp(found);
  const subject = `${isCordon(taint) ? 'The Node is cordoned: its' : 'The'} taint ${describeTaint(taint)}`;
  if (!toleration) {
    const verdict = taint.effect === 'PreferNoSchedule' ? 'discouraged' : 'blocked';
    return { verdict, reason: `${subject} is not tolerated.`, taint };
  }
  const reason = `${subject} is tolerated by ${describeToleration(toleration)}.`;
  if (seconds === Infinity) return { verdict: 'schedulable', reason, taint, toleration };
  return { verdict: 'evicted', reason, taint, toleration, evictedAfter: seconds };
}

function judgeAffinity(node: NodeFacts, terms: Term[]): Finding[] {
  const unmet = terms.map((term) => term.filter((requirement) => !meets(node, requirement)));
  if (terms.some((term, index) => term.length > 0 && unmet[index]?.length === 0)) return [];
  const wanted = unmet
    .filter((term) => term.length > 0)
    .map((term) => term.map(describeRequirement).join(' and '));
  if (wanted.length === 0) return [blocked('The required node affinity is empty, and so matches no Node.')];
  return [blocked(`The required node affinity asks for ${wanted.join(', or ')}.`)];
}

function taintsThatCount({ taints, cordoned }: NodeFacts, { pinnedTo, daemon }: Placement): Taint[] {
  // A Pod with a `nodeName` skips the scheduler, so only the kubelet checks it.
  if (pinnedTo && !daemon) return taints.filter(({ effect }) => effect === 'NoExecute');
  const all =
    cordoned && !taints.some((taint) => isCordon(taint) && !taint.value) ? [CORDON, ...taints] : taints;
  // A DaemonSet's Pod has no other Node to prefer.
  return daemon ? all.filter(({ effect }) => effect !== 'PreferNoSchedule') : all;
}

export function judge(node: NodeFacts, placement: Placement): Judgement {
  const { tolerations, nodeSelector, terms, pinnedTo, missingClass } = placement;
  const ruledOut = (reason: string): Judgement => ({ verdict: 'blocked', findings: [blocked(reason)] });
  if (missingClass)
    return ruledOut(`The RuntimeClass ${missingClass} does not exist, so no Pod is admitted.`);
  if (pinnedTo && pinnedTo !== node.name) return ruledOut(`nodeName pins the Pods to ${pinnedTo}.`);
  const findings = [
    ...taintsThatCount(node, placement).map((taint) => judgeTaint(taint, tolerations)),
    ...nodeSelector
      .filter(([key, value]) => labelOn(node, key) !== value)
      .map(([key, value]) => blocked(`The nodeSelector asks for the label ${key}=${value}.`)),
    ...(terms ? judgeAffinity(node, terms) : []),
  ].toSorted((a, b) => VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict));

  const verdict = findings[0]?.verdict ?? 'schedulable';
  if (verdict !== 'evicted') return { verdict, findings };
  return {
    verdict,
    findings,
    evictedAfter: Math.min(...findings.flatMap((each) => each.evictedAfter ?? [])),
  };
}
