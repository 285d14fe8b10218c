import { dig, equal, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { hasEarlierPods, isOnDelete, waitsForFailingPods } from '#core/readiness/workloads.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';

const ROLLING = TOOLS.flatMap(({ rollingKinds = [] }) => rollingKinds);

function restartedContainers(before: JsonObject, after: JsonObject): string | undefined {
  const old = listAt(before, 'spec', 'containers');
  const names = listAt(after, 'spec', 'containers')
    .filter((container, index) => stringAt(container, 'image') !== stringAt(old[index], 'image'))
    .map((container) => stringAt(container, 'name'));
  return names.length > 0 ? `This restarts the container ${names.join(' and ')}.` : undefined;
}

/** Says what an edit will restart, or why a new Pod template will not restart anything yet. */
export function restartOf(before: JsonObject, after: JsonObject): string | undefined {
  if (groupKindOf(after) === '/Pod') return restartedContainers(before, after);
  const isSameTemplate = equal(dig(before, 'spec', 'template'), dig(after, 'spec', 'template'));
  if (!ROLLING.includes(groupKindOf(after)) || isSameTemplate) return undefined;

  const count = numberAt(after, 'spec', 'replicas') ?? numberAt(after, 'status', 'desiredNumberScheduled');
  if (count === 0) return undefined;
  if (dig(after, 'spec', 'paused') === true)
    return 'Rollouts are paused, so Pods restart only once they are resumed.';
  if (isOnDelete(after)) return 'Each Pod gets this only when it is deleted.';
  const partition = numberAt(after, 'spec', 'updateStrategy', 'rollingUpdate', 'partition');
  if (partition) return `This restarts the Pods from number ${partition} up.`;
  const unready =
    (numberAt(before, 'status', 'replicas') ?? 0) > (numberAt(before, 'status', 'readyReplicas') ?? 0);
  if (unready && waitsForFailingPods(after))
    return 'A Pod is not ready, and a StatefulSet replaces no Pod until all are. If it keeps failing, delete it after you apply.';
  if (hasEarlierPods(before))
    return 'The last rollout is unfinished. Pods that already run this template stay, and the others are replaced.';
  if (count === 1) return 'This restarts the only Pod.';
  const pods = count === undefined ? 'all Pods' : `all ${count} Pods`;
  const atOnce = stringAt(after, 'spec', 'strategy', 'type') === 'Recreate';
  return `This restarts ${pods}${atOnce ? ' at once, with a gap in service' : ', in a rolling update'}.`;
}
