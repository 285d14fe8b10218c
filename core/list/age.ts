const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, y: 365 * 86_400 };

/** Below each number of seconds, the units that kubectl prints. */
const UNITS_BELOW: [number, string[]][] = [
  [2 * 60, ['s']],
  [10 * 60, ['m', 's']],
  [3 * 3600, ['m']],
  [8 * 3600, ['h', 'm']],
  [2 * 86_400, ['h']],
  [8 * 86_400, ['d', 'h']],
  [2 * 365 * 86_400, ['d']],
  [8 * 365 * 86_400, ['y', 'd']],
];

/** An age as kubectl writes it: "90s", "5m30s", "3h", "2d4h". */
export function formatAge(ms: number): string {
  let seconds = Math.max(0, Math.floor(ms / 1000));
  const units = UNITS_BELOW.find(([limit]) => seconds < limit)?.[1] ?? ['y'];
  let text = '';
  for (const unit of units) {
    const size = SECONDS[unit] ?? 1;
    if (seconds >= size || text === '') text += `${Math.floor(seconds / size)}${unit}`;
    seconds %= size;
  }
  return text;
}

/** The milliseconds in such an age. */
export function parseAge(text: string): number | undefined {
  if (!/^(\d+[smhdy])+$/.test(text)) return undefined;
  const parts = [...text.matchAll(/(\d+)(\D)/g)];
  return 1000 * parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SECONDS[unit] ?? 0), 0);
}
