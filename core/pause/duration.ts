import { Failure } from '#core/api/failure.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const LONGEST_MS = 365 * 86_400_000;

export function millisecondsIn(duration: string): number {
  if (!/^(\d{1,9}(\.\d{1,9})?[smhd]){1,4}$/.test(duration)) {
    throw new Failure('invalid', 'A duration looks like 90s, 30m, 1h30m or 7d.');
  }
  const length = [...duration.matchAll(/([\d.]+)(\w)/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
  if (length < 1000 || length > LONGEST_MS) throw new Failure('invalid', 'A duration is from 1s to 365d.');
  return Math.round(length);
}

/** When a pause of this length ends, or null for "forever". */
export function endOf(duration: string, now: number): string | null {
  return duration === 'forever' ? null : new Date(now + millisecondsIn(duration)).toISOString();
}
