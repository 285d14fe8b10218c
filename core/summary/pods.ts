import type { Health } from '#core/api/health.ts';
import type { PodLine, Refusal } from '#core/api/summary.ts';
import { schedulerVerdict } from '#core/health/messages.ts';
import { dig, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf, createdAtOf, groupKindOf, labelOf, refOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { REVISION } from '#core/object/well-known.ts';
import { conditionOf } from '#core/readiness/conditions.ts';
import { containerStatuses } from '#core/readiness/pod-trouble.ts';
import { isStranded } from '#core/readiness/workloads.ts';
import { isSidecar } from './containers.ts';

/** An object with all that it runs. A Pod is its own only Pod. */
export interface Family {
  object: JsonObject;
  /** A Deployment's ReplicaSets or a CronJob's Jobs, newest first. */
  between: JsonObject[];
  pods: JsonObject[];
}

export function isOfNewestTemplate(pod: JsonObject, { object, between }: Family): boolean {
  switch (groupKindOf(object)) {
    case 'apps/Deployment':
      return between.some(
        (set) =>
          ownerUids(pod).includes(uidOf(set)) &&
          annotationOf(set, REVISION) === annotationOf(object, REVISION),
      );
    case 'apps/StatefulSet':
      return labelOf(pod, 'controller-revision-hash') === stringAt(object, 'status', 'updateRevision');
    case 'apps/DaemonSet':
      return (
        labelOf(pod, 'pod-template-generation') ===
        annotationOf(object, 'deprecated.daemonset.template.generation')
      );
    default:
      return true;
  }
}

export function podLine(pod: JsonObject, health: Health, family: Family): PodLine {
  const serving = [
    ...listAt(pod, 'spec', 'initContainers').filter(isSidecar),
    ...listAt(pod, 'spec', 'containers'),
  ].map((container) => stringAt(container, 'name'));
  const statuses = containerStatuses(pod);
  const ready = statuses.filter((each) => dig(each, 'ready') && serving.includes(stringAt(each, 'name')));
  return {
    ref: refOf(pod),
    uid: uidOf(pod),
    health,
    ready: `${ready.length}/${serving.length}`,
    restarts: statuses.reduce((sum: number, each) => sum + (numberAt(each, 'restartCount') ?? 0), 0),
    node: stringAt(pod, 'spec', 'nodeName'),
    createdAt: createdAtOf(pod),
    outdated: !isOfNewestTemplate(pod, family),
    stranded: isStranded(pod, family.object),
  };
}

const WORST_FIRST: Health['state'][] = ['failing', 'warning', 'progressing', 'suspended', 'healthy'];

/** Among equals, the newest comes first. */
export function worstFirst(a: PodLine, b: PodLine): number {
  return (
    WORST_FIRST.indexOf(a.health.state) - WORST_FIRST.indexOf(b.health.state) ||
    (b.createdAt ?? '').localeCompare(a.createdAt ?? '') ||
    a.ref.name.localeCompare(b.ref.name)
  );
}

/** What the scheduler says of the Pods that it has not placed, the most common first. */
export function refusalsOf(pods: JsonObject[]): Refusal[] {
  const byVerdict = new Map<string, Refusal>();
  for (const pod of pods) {
    const { status, text: message = 'It gives no reason.' } = conditionOf(pod, 'PodScheduled') ?? {};
    if (status !== 'False' || dig(pod, 'metadata', 'deletionTimestamp')) continue;
    const verdict = schedulerVerdict(message);
    const known = byVerdict.get(verdict) ?? { pods: 0, example: refOf(pod), verdict, message };
    byVerdict.set(verdict, { ...known, pods: known.pods + 1 });
  }
  return [...byVerdict.values()].toSorted((a, b) => b.pods - a.pods);
}
