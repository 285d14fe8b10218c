import { type Json, member, objectAt, withValue } from './value.ts';

/** The steps of an RFC 6901 JSON Pointer: map keys and list positions. */
export type Steps = readonly (string | number)[];

export function toPointer(steps: Steps): string {
  return steps.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAtSteps(root: Json | undefined, steps: Steps): Json | undefined {
  return steps.reduce<Json | undefined>(
    (value, step) => (Array.isArray(value) ? value[Number(step)] : member(value, String(step))),
    root,
  );
}

/** The steps to each value in `root` that is neither a map nor a list. */
export function stepsToScalars(root: Json | undefined): Steps[] {
  if (typeof root !== 'object' || root === null) return [[]];
  return Object.entries(root).flatMap(([key, child]) =>
    stepsToScalars(child).map((rest) => [Array.isArray(root) ? Number(key) : key, ...rest]),
  );
}

/** A copy with `value` at these steps. `undefined` removes a map's key. */
export function withValueAtSteps(
  root: Json | undefined,
  [step, ...rest]: Steps,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  const child = withValueAtSteps(valueAtSteps(root, [step]), rest, value);
  return Array.isArray(root)
    ? root.with(Number(step), child ?? null)
    : withValue(objectAt(root), [String(step)], child);
}

export const pointerWithin = (pointer: string, ancestor: string): boolean =>
  `${pointer}/`.startsWith(`${ancestor}/`);
