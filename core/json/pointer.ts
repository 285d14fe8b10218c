import { type Json, member } from './value.ts';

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
