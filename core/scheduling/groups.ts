import type { NodeFacts, Taint } from '#core/api/scheduling.ts';
import { judge, type Judgement, VERDICTS } from './judge.ts';
import type { Placement } from './placement.ts';
import { describeTaint, isCordon, withoutTimestamp } from './taints.ts';

export interface NodeGroup extends Judgement {
  nodes: string[];
}

/** Groups the Nodes that get the same verdict for the same reasons. The best fit comes first. */
export function groupNodes(nodes: readonly NodeFacts[], placement: Placement): NodeGroup[] {
  const groups = new Map<string, NodeGroup>();
  for (const node of nodes) {
    const judgement = judge(node, placement);
    const key = JSON.stringify(judgement.findings.map(({ reason }) => reason).toSorted());
    const group = groups.get(key) ?? { ...judgement, nodes: [] };
    group.nodes.push(node.name);
    groups.set(key, group);
  }
  const obstacles = ({ findings }: NodeGroup): number =>
    findings.reduce((sum, { verdict, taint }) => sum + (verdict !== 'blocked' ? 0 : taint ? 1 : 2), 0);
  return [...groups.values()].toSorted(
    (a, b) =>
      VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
      obstacles(a) - obstacles(b) ||
      b.nodes.length - a.nodes.length,
  );
}

export const countNodes = (groups: readonly NodeGroup[]): number =>
  groups.reduce((sum, { nodes }) => sum + nodes.length, 0);

const wordsFor = (taint: Taint): string =>
  `${isCordon(taint) ? 'cordoned ' : ''}${describeTaint(taint).toLowerCase()}`;

/** Keeps a whole group if one of its taints contains the text, and otherwise the Nodes whose name does. */
export function searchGroups(groups: readonly NodeGroup[], text: string): NodeGroup[] {
  const wanted = text.trim().toLowerCase();
  return groups
    .map((group) =>
      group.findings.some(({ taint }) => taint && wordsFor(taint).includes(wanted))
        ? group
        : { ...group, nodes: group.nodes.filter((name) => name.includes(wanted)) },
    )
    .filter(({ nodes }) => nodes.length > 0);
}

/** Each taint of the cluster once, the most common first. */
export function taintsOf(nodes: readonly NodeFacts[]): Taint[] {
  const counted = new Map<string, { taint: Taint; count: number }>();
  for (const taint of nodes.flatMap(({ taints }) => taints.map(withoutTimestamp))) {
    const key = describeTaint(taint);
    counted.set(key, { taint, count: (counted.get(key)?.count ?? 0) + 1 });
  }
  return [...counted.values()].toSorted((a, b) => b.count - a.count).map(({ taint }) => taint);
}
