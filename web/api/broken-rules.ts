import type { BrokenRule } from '#core/api/failure.ts';

/** Where a form's label is not the request's key in words. */
const LABELS = new Map([
  ['minNodes', 'Ready Nodes'],
  ['ignoreFields', 'Each ignored field'],
  ['sensitiveFields', 'Each sensitive field'],
  ['scale', 'Replicas'],
  ['images', 'Each image'],
  ['at', 'The time'],
  ['url', 'The URL'],
]);

function labelOf(path: BrokenRule['path']): string {
  const keys = path.filter((key) => typeof key === 'string');
  const label = keys.map((key) => LABELS.get(key)).find(Boolean);
  return label ?? `The ${(keys.at(-1) ?? 'request').replaceAll(/[A-Z]/g, ' $&').toLowerCase()}`;
}

/** The server names a refused value by its place in the request. A person knows it by its label. */
export const describeBroken = (rules: BrokenRule[]): string =>
  [...new Set(rules.map(({ path, rule }) => `${labelOf(path)} ${rule}.`))].join(' ');
