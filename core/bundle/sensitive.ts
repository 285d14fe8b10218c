import { fromPointer, valueAtSteps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, textsIn } from '#core/json/value.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { scrub } from '#core/secrets/scrub.ts';

function mapValues(value: Json, change: (child: Json, step: string) => Json): Json {
  if (Array.isArray(value)) return value.map((child, index) => change(child, String(index)));
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, child]) => [key, change(child, key)]))
    : value;
}

function hide(value: Json, steps: string[]): Json {
  const [step, ...rest] = steps;
  if (step !== undefined) return mapValues(value, (child, at) => (at === step ? hide(child, rest) : child));
  return typeof value === 'object' && value !== null ? mapValues(value, (child) => hide(child, [])) : HIDDEN;
}

export function hideFields(object: JsonObject, pointers: readonly string[]): JsonObject {
  return pointers.reduce<Json>((rest, pointer) => hide(rest, fromPointer(pointer)), object) as JsonObject;
}

/** A message of the cluster without the values at these pointers, which it may quote. */
export function scrubFields(
  message: string,
  versions: (JsonObject | undefined)[],
  pointers: readonly string[],
): string {
  const values = versions.flatMap((object) =>
    pointers.flatMap((pointer) => textsIn(valueAtSteps(object, fromPointer(pointer))).filter(Boolean)),
  );
  return scrub(message, values);
}
