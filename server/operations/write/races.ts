import pRetry from 'p-retry';
import { Failure } from '#core/api/failure.ts';

const PATIENCE_MS = 20_000;

/** Someone else wrote between our read and our write. Nothing of ours was written. */
export class Race extends Failure {
  constructor() {
    super(
      'stale',
      'The object kept changing while Kadastre tried to write, so nothing was written. Try again.',
    );
  }
}

/** Runs a read-then-write again, with jitter and for a bounded time, for as long as it loses a race. */
export function untilUnraced<Result>(attempt: () => Promise<Result>): Promise<Result> {
  return pRetry(attempt, {
    shouldRetry: ({ error }) => error instanceof Race,
    retries: Infinity,
    maxRetryTime: PATIENCE_MS,
    minTimeout: 5,
    maxTimeout: 400,
    factor: 1.5,
    randomize: true,
  });
}
