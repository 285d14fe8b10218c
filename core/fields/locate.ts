import type { Shape } from '#core/api/schema.ts';
import type { Steps } from '#core/json/pointer.ts';
import { type Json, member } from '#core/json/value.ts';
import { fieldNameOf, type FieldPath, type Segment } from './path.ts';
import { type Child, childrenOf, childShape } from './shape.ts';

export interface Located {
  value: Json;
  shape: Shape;
  steps: Steps;
}

/** Values are never mutated, so a list's keys are worked out once however many paths lead into it. */
const itemIndexes = new WeakMap<Json[], WeakMap<Shape, Map<Segment, Child>>>();

function itemsBySegment(list: Json[], shape: Shape): Map<Segment, Child> {
  const byShape = itemIndexes.get(list) ?? new WeakMap<Shape, Map<Segment, Child>>();
  itemIndexes.set(list, byShape);
  const index =
    byShape.get(shape) ??
    new Map((childrenOf(list, shape) ?? []).toReversed().map((child) => [child.segment, child]));
  byShape.set(shape, index);
  return index;
}

function childAt({ value, shape }: Located, segment: Segment): Child | undefined {
  if (Array.isArray(value)) return itemsBySegment(value, shape).get(segment);
  const step = fieldNameOf(segment);
  const child = step === undefined ? undefined : member(value, step);
  if (step === undefined || child === undefined) return undefined;
  return { segment, step, value: child, shape: childShape(shape, segment) };
}

/** Finds the field that a keyed path names. Of items that repeat a key, it finds the first. */
export function locate(root: Json, shape: Shape, path: FieldPath): Located | undefined {
  let found: Located = { value: root, shape, steps: [] };
  for (const segment of path) {
    const child = childAt(found, segment);
    if (!child) return undefined;
    found = { value: child.value, shape: child.shape, steps: [...found.steps, child.step] };
  }
  return found;
}

/** The keyed path of the field at these steps, or of the innermost field on the way there. */
export function pathAt(root: Json, shape: Shape, steps: Steps): FieldPath {
  const [step, ...rest] = steps;
  const child = childrenOf(root, shape)?.find((candidate) => String(candidate.step) === String(step));
  return step === undefined || !child ? [] : [child.segment, ...pathAt(child.value, child.shape, rest)];
}

/** The steps to a field or, where it is absent, to the innermost field on the way there. */
export function stepsOf(root: Json, shape: Shape, path: FieldPath): Steps {
  return locate(root, shape, path)?.steps ?? stepsOf(root, shape, path.slice(0, -1));
}
