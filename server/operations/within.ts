import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for the work, but no longer than this. The work goes on. */
export const within = (ms: number, work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, sleep(ms, undefined, { ref: false })]);
