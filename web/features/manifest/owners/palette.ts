import type { OwnedField } from '#core/api/object.ts';
import { ownerNames } from '#core/blame/runs.ts';

/** A CSS colour for each owner's name. */
export type Palette = ReadonlyMap<string, string>;

const COLOURS = 8;

/** The owners that an operator meets most keep their colour on every object. */
const RESERVED = ['Flux', 'autoscaler', 'Kadastre'];

export function paletteOf(fields: OwnedField[]): Palette {
  const others = ownerNames(fields.flatMap(({ owners }) => owners)).filter(
    (name) => !RESERVED.includes(name),
  );
  const slots = [
    ...RESERVED.map((name, index) => [name, index] as const),
    ...others.map((name, index) => [name, RESERVED.length + (index % (COLOURS - RESERVED.length))] as const),
  ];
  return new Map(slots.map(([name, slot]) => [name, `var(--owner-${slot + 1})`]));
}

export const colourOf = (palette: Palette, name = ''): string => palette.get(name) ?? 'var(--owner-none)';
