import type { JsonObject } from '#core/json/value.ts';
import { annotationOf } from '#core/object/identity.ts';

export const APPLY_ONLY = 'kadastre/apply-only';

/** Whether Kadastre must never delete this object. */
export function isApplyOnly(object: JsonObject): boolean {
  return annotationOf(object, APPLY_ONLY) === 'true';
}
