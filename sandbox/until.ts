import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '#core/api/failure.ts';
import { messageOf } from './log.ts';

const PATIENCE_MS = 120_000;
const POLL_MS = 100;

/** Repeats `attempt` until it stops throwing. */
export async function until<T>(goal: string, attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) {
        throw new Failure('unavailable', `The sandbox gave up waiting for ${goal}: ${messageOf(error)}`);
      }
    }
    await sleep(POLL_MS);
  }
}
