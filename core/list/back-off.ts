const FIRST_MS = 250;
const LONGEST_MS = 15_000;

/** How long to wait after this many failures in a row. Jitter keeps clients from returning all at once. */
export function backOff(failures: number): number {
  return Math.min(LONGEST_MS, FIRST_MS * 2 ** failures) * (1 - Math.random() / 2);
}
