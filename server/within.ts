import { setTimeout as sleep } from 'node:timers/promises';

/** The work's result, or nothing if that takes longer than this. The work goes on. */
export const within = <Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> =>
  Promise.race([work, sleep(ms, undefined, { ref: false })]);
