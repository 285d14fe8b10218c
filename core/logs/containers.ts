import type { LogSource } from '#core/api/logs.ts';
import { dig, type Json, type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { createdAtOf, refOf, uidOf } from '#core/object/identity.ts';
import { LOG_LIMITS } from './limits.ts';

/** One life of a container. A kubelet keeps the logs of the last two. */
export interface Run {
  /** The restart count. */
  number: number;
  startedAt: string;
  /** Such as "OOMKilled, exit code 137". Absent while it runs. */
  end?: string;
}

export interface LoggedContainer extends LogSource {
  init: boolean;
  createdAt: string;
  troubled: boolean;
  waitingFor?: string;
  /** What the cluster serves without and with `previous`. While a crashed container waits, they are the same. */
  latest?: Run;
  previous?: Run;
}

const LISTS = [
  ['initContainers', 'initContainerStatuses'],
  ['containers', 'containerStatuses'],
  ['ephemeralContainers', 'ephemeralContainerStatuses'],
] as const;

function runOf(state: Json | undefined, number: number): Run | undefined {
  const [running, ended] = [dig(state, 'running'), dig(state, 'terminated')];
  if (!running && !ended) return undefined;
  const end = ended
    ? `${stringAt(ended, 'reason') ?? 'Ended'}, exit code ${numberAt(ended, 'exitCode')}`
    : undefined;
  return { number, startedAt: stringAt(running ?? ended, 'startedAt') ?? '', end };
}

export function loggedContainers(pod: JsonObject): LoggedContainer[] {
  return LISTS.flatMap(([list, statuses]) =>
    listAt(pod, 'spec', list).map((spec) => {
      const container = stringAt(spec, 'name') ?? '';
      const status = listAt(pod, 'status', statuses).find((each) => stringAt(each, 'name') === container);
      const restarts = numberAt(status, 'restartCount') ?? 0;
      const present = runOf(dig(status, 'state'), restarts);
      const previous = runOf(dig(status, 'lastState'), present ? restarts - 1 : restarts);
      return {
        id: `${uidOf(pod)}/${container}`,
        pod: refOf(pod).name,
        container,
        init: list === 'initContainers',
        createdAt: createdAtOf(pod) ?? '',
        troubled: !!previous || !!numberAt(status, 'state', 'terminated', 'exitCode'),
        waitingFor: stringAt(status, 'state', 'waiting', 'reason'),
        latest: present ?? previous,
        previous,
      };
    }),
  );
}

/** Those to read, within the limit: first any that is being read, then those that have failed, then the newest. */
export function chooseContainers(
  all: LoggedContainer[],
  run: 'latest' | 'previous',
  isRead: (id: string) => boolean,
): LoggedContainer[] {
  const rank = (each: LoggedContainer): number =>
    !each[run] ? 3 : isRead(each.id) ? 0 : each.troubled ? 1 : 2;
  return all
    .toSorted((a, b) => rank(a) - rank(b) || Date.parse(b.createdAt) - Date.parse(a.createdAt))
    .slice(0, LOG_LIMITS.containers);
}
