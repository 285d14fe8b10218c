import type { Json } from '#core/json/value.ts';

const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

/** The amount of a Kubernetes quantity: 0.25 for "250m", and 1024 for "1Ki". */
export function parseQuantity(value: Json | undefined): number | undefined {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  const [, digits, unit = ''] = /^([\d.]+(?:e\d+)?)([a-zA-Z]*)$/.exec(text) ?? [];
  if (!digits) return undefined;
  if (DECIMAL.includes(unit)) return Number(digits) * 1000 ** (DECIMAL.indexOf(unit) - 3);
  return BINARY.includes(unit) ? Number(digits) * 1024 ** BINARY.indexOf(unit) : undefined;
}
