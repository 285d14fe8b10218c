import type { PlannedChange } from '#core/edit/describe.ts';
import { locate } from '#core/fields/locate.ts';
import type { Shape } from '#core/fields/shape.ts';
import type { JsonObject } from '#core/json/value.ts';
import { isSecret, maskSecret } from './mask.ts';

/** The changes between two versions of an object, with a Secret's values hidden on both sides. */
export function maskChanges(
  changes: PlannedChange[],
  before: JsonObject,
  after: JsonObject,
  shape: Shape,
): PlannedChange[] {
  if (!isSecret(before)) return changes;
  const [was, is] = [maskSecret(before, after), maskSecret(after, before)];
  return changes.map((change) =>
    change.op === 'reorder'
      ? change
      : {
          ...change,
          before: locate(was, shape, change.path)?.value,
          after: locate(is, shape, change.path)?.value,
        },
  );
}
