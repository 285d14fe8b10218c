import { type JsonObject, listAt, numberAt, stringAt } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';
import { timestamp } from '../writes.ts';
import { REQUESTED_AT, STAND_IN_NOTE } from './names.ts';

// What all of Flux's kinds share: when the next pass is due, and how a pass is reported.

const MS_BY_UNIT: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const SHORTEST_INTERVAL_MS = 200;

export function intervalOf(object: JsonObject): number {
  const parts = (stringAt(object, 'spec', 'interval') ?? '10m').matchAll(/([\d.]+)(ms|s|m|h)/g);
  const total = [...parts].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (MS_BY_UNIT[unit] ?? 0),
    0,
  );
  return Math.max(total, SHORTEST_INTERVAL_MS);
}

/** The part of a status that tells how a pass ended, and what it was an answer to. */
export function passStatus(object: JsonObject, ready: boolean, reason: string, detail: string): JsonObject {
  const status = ready ? 'True' : 'False';
  const observedGeneration = numberAt(object, 'metadata', 'generation') ?? 0;
  const unchanged = listAt(object, 'status', 'conditions').find(
    (condition) => stringAt(condition, 'type') === 'Ready' && stringAt(condition, 'status') === status,
  );
  const condition = {
    type: 'Ready',
    status,
    reason,
    message: `${STAND_IN_NOTE}. ${detail}`,
    observedGeneration,
    lastTransitionTime: stringAt(unchanged, 'lastTransitionTime') ?? timestamp(),
  };
  return {
    conditions: [condition],
    observedGeneration,
    lastHandledReconcileAt: annotationOf(object, REQUESTED_AT) ?? null,
  };
}
