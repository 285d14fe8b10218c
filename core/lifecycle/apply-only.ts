import type { JsonObject } from '#core/json/value.ts';
import { annotationOf, describeRef, labelOf, refOf } from '#core/object/identity.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';

export const APPLY_ONLY = 'kadastre/apply-only';

const MARKS = [{ key: APPLY_ONLY, value: 'true' }, ...TOOLS.flatMap(({ keepMark }) => keepMark ?? [])];

const OPTIONS = TOOLS.flatMap(({ spareOptions = [] }) => spareOptions);

/** How a bundle comes to remove a member. */
export type Removal = (typeof OPTIONS)[number]['from'][number];

/** Why Kadastre must never delete this object, or not in this `removal`, if it must not. */
export function mustKeep(object: JsonObject, removal?: Removal): string | undefined {
  const mark = MARKS.find(({ key, value }) =>
    [annotationOf(object, key), labelOf(object, key)].some((found) => found?.toLowerCase() === value),
  );
  if (mark) return `${describeRef(refOf(object))} is marked apply-only, by ${mark.key}: ${mark.value}.`;
  const option = OPTIONS.find(
    ({ key, value, from }) =>
      removal &&
      from.includes(removal) &&
      annotationOf(object, key)
        ?.split(',')
        .some((each) => each.trim() === value),
  );
  return option && `${describeRef(refOf(object))} is marked ${option.key}: ${option.value}.`;
}

/** The same, for an object and all that would go with it. */
export function mustKeepAny(
  object: JsonObject,
  casualties: JsonObject[],
  removal?: Removal,
): string | undefined {
  const indirect = casualties.map((each) => mustKeep(each, removal)).find(Boolean);
  return mustKeep(object, removal) ?? (indirect && `${indirect} It would be deleted too.`);
}
