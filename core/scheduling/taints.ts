import type { Taint, Toleration } from '#core/api/scheduling.ts';
import { type Json, type JsonObject, member, stringAt } from '#core/json/value.ts';

export const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

/** The scheduler acts as if a cordoned Node had this taint, whether or not a controller has added it yet. */
export const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', value: '', effect: 'NoSchedule' };

export const isCordon = ({ key, effect }: Taint): boolean => key === CORDON.key && effect === CORDON.effect;

/** The cluster autoscaler's taints, whose value is the second at which it set them. */
const TIMESTAMPED = new Set(['ToBeDeletedByClusterAutoscaler', 'DeletionCandidateOfClusterAutoscaler']);

/** Such a value would give each Node a row of its own, and a toleration that names it would never match again. */
export const withoutTimestamp = (taint: Taint): Taint =>
  TIMESTAMPED.has(taint.key) ? { ...taint, value: '' } : taint;

export function readTaint(entry: Json): Taint {
  const text = (field: string): string => stringAt(entry, field) ?? '';
  return { key: text('key'), value: text('value'), effect: text('effect') };
}

export function readToleration(entry: Json): Toleration {
  const seconds = member(entry, 'tolerationSeconds');
  return {
    ...readTaint(entry),
    operator: stringAt(entry, 'operator') ?? '',
    seconds: typeof seconds === 'number' || typeof seconds === 'bigint' ? Number(seconds) : undefined,
  };
}

/** The narrowest entry for a Pod's `tolerations` that tolerates this taint. */
export function tolerationFor({ key, value, effect }: Taint): JsonObject {
  return value ? { key, operator: 'Equal', value, effect } : { key, operator: 'Exists', effect };
}

/** As kubectl writes it: "pool=payments:NoSchedule". */
export function describeTaint({ key, value, effect }: Taint): string {
  return `${key}${value && `=${value}`}:${effect}`;
}

const SIGNS: Record<string, string> = { '': '=', Equal: '=', Gt: '>', Lt: '<' };

export function describeToleration({ key, operator, value, effect, seconds }: Toleration): string {
  const test = operator === 'Exists' ? '' : `${SIGNS[operator] ?? ` ${operator} `}${value}`;
  const limit = seconds === undefined ? '' : ` for ${seconds} s`;
  return `${key || '*'}${test}:${effect || '*'}${limit}`;
}

function canonicalInt64(text: string): bigint | undefined {
  if (!/^(0|-?[1-9]\d*)$/.test(text)) return undefined;
  return BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? BigInt(text) : undefined;
}

export function tolerates({ key, operator, value, effect }: Toleration, taint: Taint): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  if (operator === 'Exists') return true;
  if (operator === 'Equal' || operator === '') return value === taint.value;
  const [found, bound] = [canonicalInt64(taint.value), canonicalInt64(value)];
  if (found === undefined || bound === undefined) return false;
  return (operator === 'Gt' && found > bound) || (operator === 'Lt' && found < bound);
}

export interface Stay {
  taint: Taint;
  /** The first that matches. Kubernetes looks no further, even if a later one would allow longer. */
  toleration?: Toleration;
  /** How long a running Pod may stay. Infinity if this taint never evicts it. */
  seconds: number;
}

export function stayUnder(taint: Taint, tolerations: readonly Toleration[]): Stay {
  const toleration = tolerations.find((candidate) => tolerates(candidate, taint));
  if (taint.effect !== 'NoExecute') return { taint, toleration, seconds: Infinity };
  return { taint, toleration, seconds: toleration ? Math.max(0, toleration.seconds ?? Infinity) : 0 };
}
