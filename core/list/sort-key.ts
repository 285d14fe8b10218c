import type { Cell } from '#core/api/socket.ts';
import { parseAge } from './age.ts';

/** Numbers come before texts, and `null`, for a cell with no value, comes last in either direction. */
export type SortKey = number | string | null;

const ABSENT = /^(|<none>|<unknown>|<unset>|<pending>|<invalid>)$/;
const QUANTITY = /^(-?\d+(?:\.\d+)?)(|[num%kMGTPE]|[KMGTPE]i)$/;
const FRACTION = /^(\d+)\/(\d+)$/;
const COUNT_WITH_REMARK = /^(\d+) \(.*\)$/;
const SMALL_UNITS: Record<string, number> = { n: 1e-9, u: 1e-6, m: 1e-3, '%': 1, '': 1 };

function scaleOf(suffix: string): number {
  const power = 'KMGTPE'.indexOf(suffix.charAt(0).toUpperCase()) + 1;
  return SMALL_UNITS[suffix] ?? (suffix.endsWith('i') ? 1024 : 1000) ** power;
}

/** Orders "web-9" before "web-10" under a plain `<`, which is many times faster than a collator. */
export function textKey(text: string): string {
  return text.toLowerCase().replace(/\d+/g, (digits) => String.fromCharCode(0x30, digits.length) + digits);
}

export function isAbsent(cell: Cell): boolean {
  return typeof cell === 'string' && ABSENT.test(cell);
}

/** What a cell means: "512Mi" is less than "1Gi", "3/5" is less ready than "1/1", and "3 (5m ago)" is 3. */
export function cellKey(cell: Cell): SortKey {
  if (typeof cell === 'number') return cell;
  if (isAbsent(cell)) return null;
  const [, amount, suffix = ''] = QUANTITY.exec(cell) ?? COUNT_WITH_REMARK.exec(cell) ?? [];
  if (amount) return Number(amount) * scaleOf(suffix);
  const [, part, whole] = FRACTION.exec(cell) ?? [];
  if (part) return whole === '0' ? 1 : Number(part) / Number(whole);
  return textKey(cell);
}

/** For a column of durations, in which "5m" is minutes and no quantity. */
export function durationKey(cell: Cell): SortKey {
  return parseAge(String(cell)) ?? null;
}

export function compareKeys(a: SortKey, b: SortKey, descending: boolean): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  const less = typeof a === typeof b ? a < b : typeof a === 'number';
  return less === descending ? 1 : -1;
}
