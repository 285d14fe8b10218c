import { MANAGERS } from '#core/reconcilers/names.ts';

/** A CSS colour for each owner's name. */
export type Palette = ReadonlyMap<string, string>;

const COLOURS = 14;

/** The owners that an operator meets most keep their colour on every object. */
const RESERVED = [...MANAGERS.filter(({ keepsColour }) => keepsColour).map(({ name }) => name), 'Kadastre'];

function nthColour(index: number): string {
  const { length } = RESERVED;
  return `var(--owner-${1 + (index < length ? index : length + ((index - length) % (COLOURS - length)))})`;
}

/** The same palette if it knows every name. Newcomers take the next colours. */
export function withOwners(palette: Palette, names: Iterable<string>): Palette {
  const all = new Set([...palette.keys(), ...names]);
  return all.size === palette.size
    ? palette
    : new Map([...all].map((name, index) => [name, nthColour(index)]));
}

export const RESERVED_PALETTE = withOwners(new Map(), RESERVED);

export const colourOf = (palette: Palette, name = ''): string => palette.get(name) ?? 'var(--owner-none)';
