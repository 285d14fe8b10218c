import type { ObjectRef } from '#core/api/common.ts';
import type { Health } from '#core/api/health.ts';
import { countOf, listOf } from '#core/words.ts';
import { sentence } from './diagnosis.ts';

// Plain words for what the scheduler, the kubelet and admission say. What is not recognised is quoted as it is.

/** The scheduler's reason, and what to say of one Node and of several. */
const REFUSALS: [RegExp, string, string][] = [
  [/^Insufficient cpu$/, 'lacks CPU', 'lack CPU'],
  [/^Insufficient (.+)$/, 'lacks $1', 'lack $1'],
  [/^Too many pods$/, 'has no room for another Pod', 'have no room for another Pod'],
  [
    /^.*untolerated taint.*$/,
    'has a taint that it does not tolerate',
    'have a taint that it does not tolerate',
  ],
  [
    /^.*match Pod's node affinity.*$/,
    'does not match its node selector or affinity',
    'do not match its node selector or affinity',
  ],
  [/^.*were unschedulable$/, 'is cordoned', 'are cordoned'],
  [/^node\(s\) (.+)$/, '$1', '$1'],
];

function refusalText(count: number, reason: string): string {
  const known = REFUSALS.find(([pattern]) => pattern.test(reason));
  return known ? reason.replace(known[0], count === 1 ? known[1] : known[2]) : reason;
}

/** "0 of 3 Nodes fit: 2 lack CPU, and 1 has a taint that it does not tolerate." */
export function schedulerVerdict(message: string): string {
  const [, nodes, reasons] = /^0\/(\d+) nodes are available: (.+?)\.(?: |$)/.exec(message) ?? [];
  if (!nodes || !reasons) return sentence(message);
  const counts = new Map<string, number>();
  const parts: string[] = [];
  for (const part of reasons.split(/, (?=\d+ )/)) {
    // Each taint is counted apart, and they read as one.
    const [, count, reason] = /^(\d+) (.+)$/.exec(part.replace(/(untolerated taint).*/, '$1')) ?? [];
    if (reason) counts.set(reason, (counts.get(reason) ?? 0) + Number(count));
    else parts.push(part);
  }
  for (const [reason, count] of [...counts].toSorted(([, a], [, b]) => b - a))
    parts.push(`${count} ${refusalText(count, reason)}`);
  const all = parts.length === 2 ? parts.join(', and ') : listOf(parts);
  return sentence(`0 of ${countOf(Number(nodes), 'Node')} fit: ${all}`);
}

const KINDS: Record<string, string> = {
  configmap: 'ConfigMap',
  secret: 'Secret',
  persistentvolumeclaim: 'PersistentVolumeClaim',
  serviceaccount: 'ServiceAccount',
};

type Cause = Pick<Health, 'label' | 'message' | 'steps'>;

/** The object, or the key of one, that a message says is not there. `who` needs it. */
export function missingIn(message: string, who: string, namespace: string | undefined): Cause | undefined {
  const refTo = (kind: string, name: string): ObjectRef => ({ apiVersion: 'v1', kind, namespace, name });
  const [, key, holder, holderName] =
    /couldn't find key (\S+) in (ConfigMap|Secret) [^\s/]+\/(\S+)/.exec(message) ?? [];
  if (holder && holderName) {
    return {
      label: 'Missing key',
      message: `${who} needs the key ${key}, which ${holder} ${holderName} lacks.`,
      steps: [{ type: 'open', object: refTo(holder, holderName) }],
    };
  }
  const [, type = '', name] =
    /\b(configmap|secret|persistentvolumeclaim|serviceaccount)s? "([^"]+)" not found/.exec(message) ?? [];
  const kind = KINDS[type];
  if (!kind || !name) return undefined;
  return {
    label: `Missing ${kind === 'PersistentVolumeClaim' ? 'claim' : kind}`,
    message: `${who} needs ${kind} ${name}, which does not exist.`,
    steps: [{ type: 'open', object: refTo(kind, name), missing: true }],
  };
}

/** Why the API server refuses a workload's Pods. */
export function refusalOf(message: string, workload: ObjectRef): Cause {
  const { namespace } = workload;
  const [, name, detail] = /(?:exceeded|failed) quota: ([^\s,:]+)[,:] (.+)/.exec(message) ?? [];
  if (name && detail) {
    return {
      label: 'Over quota',
      message: sentence(`The quota ${name} refuses its Pods: ${detail}`),
      steps: [{ type: 'open', object: { apiVersion: 'v1', kind: 'ResourceQuota', namespace, name } }],
    };
  }
  return (
    missingIn(message, 'It', namespace) ?? {
      label: 'Pods refused',
      message: sentence(`Its Pods cannot be created: ${message.replace(/^.*? is forbidden: /, '')}`),
      steps: [{ type: 'events', object: workload }],
    }
  );
}

const PULL_FAILURES: [RegExp, string][] = [
  [/unauthorized|denied|forbidden|authorization failed/i, 'the registry denies access, or has no such image'],
  [/not found|manifest unknown/i, 'the registry has no such image'],
  [/toomanyrequests|too many requests/i, 'the registry limits the rate of pulls'],
  [/no such host|i\/o timeout|connection refused/i, 'the registry cannot be reached'],
];

export const pullFailureIn = (message: string): string | undefined =>
  PULL_FAILURES.find(([pattern]) => pattern.test(message))?.[1];
