import { MANAGERS } from '#core/reconcilers/names.ts';

/** theme.css has `--owner-1` and so on, in light and dark. */
const COLOURS = Array.from({ length: 14 }, (_, index) => index + 1);
const KADASTRE = 3;

/** No other owner has one of these colours. */
const RESERVED = new Map([
  ...MANAGERS.flatMap(({ name, colour }) => (colour ? [[name, colour] as const] : [])),
  ['Kadastre', KADASTRE],
  ['Kadastre pause', KADASTRE],
]);
const SHARED = COLOURS.filter((colour) => ![...RESERVED.values()].includes(colour));

/** These often meet on one object, so they take the shared colours in turn and not by chance. */
const COMMON = [
  ...['edit', 'apply', 'set', 'patch', 'scale', 'rollout', 'create'].map((command) => `kubectl ${command}`),
  'Kubernetes',
];

/** Names that differ only in a last digit or letter get neighbouring numbers. */
const hash = (name: string): number =>
  new TextEncoder().encode(name).reduce((sum, byte) => (sum * 31 + byte) % 65_521, 0);

/** It follows from the name alone, so an owner has one colour on every page, object and screen. Two may share one. */
export function colourOf(name: string | undefined): string {
  if (name === undefined) return 'var(--owner-none)';
  const turn = COMMON.includes(name) ? COMMON.indexOf(name) : hash(name);
  return `var(--owner-${RESERVED.get(name) ?? SHARED[turn % SHARED.length]})`;
}
