import { encode } from 'js-base64';
import type { Shape } from '#core/api/schema.ts';
import type { Located } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { type JsonObject, objectAt, omit, withValue } from '#core/json/value.ts';
import { groupKindOf, refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { isSecret } from '#core/secrets/mask.ts';

/** The live object among those that its source renders. One with no namespace lands in the reconciler's default. */
export function renderedAs(objects: JsonObject[], live: JsonObject): JsonObject | undefined {
  const { name, namespace } = refOf(live);
  const namesakes = objects.filter(
    (each) => groupKindOf(each) === groupKindOf(live) && refOf(each).name === name,
  );
  return (
    namesakes.find((each) => refOf(each).namespace === namespace) ??
    namesakes.find((each) => !namespace || !refOf(each).namespace)
  );
}

/** A rendered object as the cluster stores it: in the live one's namespace, and a Secret's `stringData` as `data`. */
export function asStored(rendered: JsonObject, live: JsonObject): JsonObject {
  const placed = withValue(manifestOf(rendered), ['metadata', 'namespace'], refOf(live).namespace);
  if (!isSecret(placed) || placed.stringData === undefined) return placed;
  const typed = Object.entries(objectAt(placed, 'stringData')).map(([key, text]): [string, string] => [
    key,
    encode(typeof text === 'string' ? text : ''),
  ]);
  return {
    ...omit(placed, ['stringData']),
    data: { ...objectAt(placed, 'data'), ...Object.fromEntries(typed) },
  };
}

export type Leaf = Located & { path: FieldPath };

/** The fields with no field inside them, in order. A list that has no keys is one. Null sets nothing. */
export function leavesIn(object: JsonObject, shape: Shape): Leaf[] {
  const below = (at: Leaf): Leaf[] =>
    childrenOf(at.value, at.shape)?.flatMap((child) =>
      below({
        value: child.value,
        shape: child.shape,
        steps: [...at.steps, child.step],
        path: [...at.path, child.segment],
      }),
    ) ?? (at.value === null ? [] : [at]);
  return below({ value: object, shape, steps: [], path: [] });
}
