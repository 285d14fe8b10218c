import type { Change } from '#core/api/edit.ts';
import type { ObjectView } from '#core/api/object.ts';
import { locate } from '#core/fields/locate.ts';
import { equal } from '#core/json/value.ts';
import { readYaml } from '#core/yaml/read.ts';

/** Whether the object has the reviewed changes. Undefined if its values cannot tell, as hidden ones cannot. */
export function hasLanded(changes: Change[], { yaml, shape }: ObjectView): boolean | undefined {
  const object = readYaml(yaml);
  const telling = changes.filter(
    ({ op, before, after, untyped }) => op !== 'reorder' && !untyped && !equal(before, after),
  );
  const allAre = (side: 'before' | 'after'): boolean =>
    telling.every((change) => equal(locate(object, shape, change.path)?.value, change[side]));
  if (telling.length === 0) return undefined;
  if (allAre('after')) return true;
  return allAre('before') ? false : undefined;
}
