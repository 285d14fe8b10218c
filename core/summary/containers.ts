import type { ContainerLine } from '#core/api/summary.ts';
import { fieldsPath, keySegment } from '#core/fields/path.ts';
import { dig, type Json, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { groupKindOf } from '#core/object/identity.ts';

const LISTS = [
  ['initContainers', 'initContainerStatuses', 'init'],
  ['containers', 'containerStatuses', undefined],
  ['ephemeralContainers', 'ephemeralContainerStatuses', 'ephemeral'],
] as const;

export function podSpecKeys(object: JsonObject): string[] {
  const kind = groupKindOf(object);
  if (kind === '/Pod') return ['spec'];
  return [...(kind === 'batch/CronJob' ? ['spec', 'jobTemplate'] : []), 'spec', 'template', 'spec'];
}

export const isSidecar = (container: Json): boolean => stringAt(container, 'restartPolicy') === 'Always';

function endingOf(terminated: Json | undefined): string | undefined {
  const code = numberAt(terminated, 'exitCode');
  if (code === undefined) return undefined;
  const reason = stringAt(terminated, 'reason') ?? 'Ended';
  return code === 0 ? reason : `${reason}, exit code ${code}`;
}

function stateOf(status: Json | undefined): string | undefined {
  if (dig(status, 'state', 'running')) return dig(status, 'ready') ? 'Running' : 'Running, not ready';
  return stringAt(status, 'state', 'waiting', 'reason') ?? endingOf(dig(status, 'state', 'terminated'));
}

/** In the order in which they start. */
export function containerLines(object: JsonObject): ContainerLine[] {
  const keys = podSpecKeys(object);
  return LISTS.flatMap(([list, statuses, role]) =>
    listAt(object, ...keys, list).map((container) => {
      const name = stringAt(container, 'name') ?? '';
      const status = listAt(object, 'status', statuses).find((each) => stringAt(each, 'name') === name);
      const allowance = (resource: string): ContainerLine['cpu'] => ({
        request: stringAt(container, 'resources', 'requests', resource),
        limit: stringAt(container, 'resources', 'limits', resource),
      });
      return {
        name,
        path: [...fieldsPath(...keys, list), keySegment({ name })],
        role: role === 'init' && isSidecar(container) ? 'sidecar' : role,
        image: stringAt(container, 'image') ?? '',
        cpu: allowance('cpu'),
        memory: allowance('memory'),
        probes: ['startup', 'readiness', 'liveness'].filter((type) => dig(container, `${type}Probe`)),
        state: stateOf(status),
        lastEnding: endingOf(dig(status, 'lastState', 'terminated')),
      };
    }),
  );
}
