import { type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';

export interface Condition {
  status: string;
  reason?: string;
  /** Its message, or else its reason. */
  text?: string;
  /** When its status last changed. */
  since?: string;
}

export function conditionOf(object: JsonObject, type: string): Condition | undefined {
  const found: Json | undefined = listAt(object, 'status', 'conditions').find(
    (each) => stringAt(each, 'type') === type,
  );
  if (!found) return undefined;
  const reason = stringAt(found, 'reason');
  return {
    status: stringAt(found, 'status') ?? '',
    reason,
    text: stringAt(found, 'message') || reason,
    since: stringAt(found, 'lastTransitionTime'),
  };
}

/** The condition, if its status is True. */
export function holding(object: JsonObject, type: string): Condition | undefined {
  const condition = conditionOf(object, type);
  return condition?.status === 'True' ? condition : undefined;
}
