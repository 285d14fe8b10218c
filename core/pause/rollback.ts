import { valueAtPointer } from '#core/fields/pointers.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { isLabelled, leftoverOn, RECORD_POINTER, recordedOn, rollsBackAnnotations } from './record.ts';
import { fieldsInForce, isOn, type PauseOption } from './switches.ts';

// A Deployment's annotations are copied to its current ReplicaSet, and never removed from it.
// `kubectl rollout undo` replaces them with those of an older one. Labels take no part in either.

const isAnnotation = (field: string): boolean => field.startsWith('/metadata/annotations/');

/** The field that a pause sets on this object: where the tool reads several, one that outlasts a rollback. */
export function fieldToSet({ field, alsoAt = [] }: Switch, target: JsonObject): string {
  return (rollsBackAnnotations(target) && [field, ...alsoAt].find((each) => !isAnnotation(each))) || field;
}

/** Whether a rollback brought back the switch of a pause that had ended. */
export function isLeftover({ definition, target }: PauseOption): boolean {
  const field = leftoverOn(target).get(definition.id)?.field;
  return field !== undefined && isAnnotation(field) && fieldsInForce(definition, target).includes(field);
}

/** Whether a rollback took away both the switch and its record, so that only our label is left. */
export const wasRolledBack = ({ definition, target }: PauseOption): boolean =>
  definition.kind === 'protect' &&
  rollsBackAnnotations(target) &&
  isLabelled(target) &&
  recordedOn(target).size === 0 &&
  !isOn({ definition, target });

/** The manifest of a ReplicaSet from which a rollback would leave its Deployment's pauses as they are. */
export function inStepWith(
  replicaSet: JsonObject,
  deployment: JsonObject,
  definitions: readonly Switch[],
): JsonObject {
  const recorded = [...recordedOn(deployment).values()].map(({ field }) => field);
  const copied = recorded.length > 0 ? [RECORD_POINTER, ...recorded.filter(isAnnotation)] : [];
  const isOurs = valueAtPointer(replicaSet, RECORD_POINTER) !== undefined;
  const switches = definitions.flatMap((definition) => fieldsInForce(definition, replicaSet));
  const stale = isOurs ? [RECORD_POINTER, ...switches.filter(isAnnotation)] : [];
  return [...stale, ...copied].reduce(
    (manifest, field) =>
      withValue(
        manifest,
        fromPointer(field),
        copied.includes(field) ? valueAtPointer(deployment, field) : undefined,
      ),
    manifestOf(replicaSet),
  );
}
