import type { FieldChange } from '#core/api/timeline.ts';
import { type FieldPath, fieldNameOf, isWithin, itemKeyOf, type Segment } from '#core/fields/path.ts';
import { equal, type Json, member } from '#core/json/value.ts';

/** An entry keeps no schema, so a list's item is found by the key in the path. */
function childOf(value: Json | undefined, segment: Segment): Json | undefined {
  const name = fieldNameOf(segment);
  if (name !== undefined) return member(value, name);
  const key = itemKeyOf(segment);
  if (!key || !Array.isArray(value)) return undefined;
  return value.find((item) => Object.entries(key).every(([field, part]) => equal(member(item, field), part)));
}

export type Values = Pick<FieldChange, 'before' | 'after' | 'withheld'>;

/**
 * What a change did to one field, if anything. The change may be of something around the field: a label is
 * added by itself, but goes with all of `labels` if it was the last.
 */
export function effectOn(path: FieldPath, change: FieldChange): Values | undefined {
  if (!isWithin(path, change.path)) return undefined;
  const rest = path.slice(change.path.length);
  if (change.op === 'reorder' && rest.length > 0) return undefined;
  if (change.withheld) return { withheld: change.withheld };
  const [before, after] = [rest.reduce(childOf, change.before), rest.reduce(childOf, change.after)];
  return equal(before, after) ? undefined : { before, after };
}
