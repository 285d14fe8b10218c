import type { ManagerCount } from '#core/api/survey.ts';

/** A group of the survey's counts, with each manager's total of objects in it. */
export interface Group {
  key: string;
  counts: [ManagerCount, ...ManagerCount[]];
  total: number;
  byManager: Map<string, number>;
}

/** The busiest group first. */
export function groupCounts(counts: ManagerCount[], keyOf: (count: ManagerCount) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const count of counts) {
    const key = keyOf(count);
    const known = groups.get(key);
    known?.counts.push(count);
    const group: Group = known ?? { key, counts: [count], total: 0, byManager: new Map() };
    group.total += count.objects;
    group.byManager.set(count.manager, (group.byManager.get(count.manager) ?? 0) + count.objects);
    groups.set(key, group);
  }
  return [...groups.values()].toSorted((a, b) => b.total - a.total || a.key.localeCompare(b.key));
}

const BUILT_IN =
  /^(kube-(apiserver|controller-manager|scheduler)|kubelet|(clusterrole-aggregation|(kubernetes-)?service-cidr)-controller)$|^api-priority-and-fairness-/;

const isBuiltIn = (manager: string): boolean => BUILT_IN.test(manager);

/** Kubernetes itself writes nearly everywhere, which tells the least, so it comes last. */
export const managersOf = (counts: ManagerCount[]): string[] =>
  groupCounts(counts, ({ manager }) => manager)
    .map(({ key }) => key)
    .toSorted((a, b) => Number(isBuiltIn(a)) - Number(isBuiltIn(b)));
