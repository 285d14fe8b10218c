import type { JsonObject } from '#core/json/value.ts';
import { annotationOf, describeRef, labelOf, refOf } from '#core/object/identity.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';

export const APPLY_ONLY = 'kadastre/apply-only';

const MARKS = [{ key: APPLY_ONLY, value: 'true' }, ...TOOLS.flatMap(({ keepMark }) => keepMark ?? [])];

/** Why Kadastre must never delete this object, if it must not. */
export function mustKeep(object: JsonObject): string | undefined {
  const mark = MARKS.find(({ key, value }) =>
    [annotationOf(object, key), labelOf(object, key)].some((found) => found?.toLowerCase() === value),
  );
  return mark && `${describeRef(refOf(object))} is marked apply-only, by ${mark.key}: ${mark.value}.`;
}

/** The same, for an object and all that would go with it. */
export function mustKeepAny(object: JsonObject, casualties: JsonObject[]): string | undefined {
  const indirect = casualties.map(mustKeep).find(Boolean);
  return mustKeep(object) ?? (indirect && `${indirect} It would be deleted too.`);
}
