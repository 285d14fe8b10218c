import { Failure } from '#core/api/failure.ts';
import type { ProblemReport } from '#core/api/health.ts';
import type { ProblemsUpdate, TopicStatus } from '#core/api/socket.ts';
import { topicHook } from './topic.ts';

export interface Problems extends ProblemReport {
  /** `problems` may hold only the worst. */
  total: number;
  state: TopicStatus['state'];
  error?: Failure;
}

const NOT_YET: Problems = { problems: [], unread: [], total: 0, state: 'loading' };

/** What was known on an earlier socket stays, but not as live, until the server has looked at everything again. */
export class ProblemsReplica {
  snapshot = NOT_YET;
  #isFromBefore = false;

  apply({ problems, unread = [], total, status }: ProblemsUpdate): void {
    const error = status.error && new Failure(status.error.code, status.error.message);
    const isBlank = status.state === 'loading' || (error?.code === 'unavailable' && !problems?.length);
    const isStale = this.snapshot.state === 'stale';
    if (isBlank && (isStale || this.#isFromBefore)) {
      const state = isStale || error ? 'stale' : 'loading';
      this.snapshot = { ...this.snapshot, state, error: error ?? this.snapshot.error };
      return;
    }
    this.#isFromBefore = false;
    const known = problems ?? [];
    this.snapshot = { problems: known, unread, total: total ?? known.length, state: status.state, error };
  }

  startOver(): void {
    this.#isFromBefore = this.snapshot.total > 0;
  }

  interrupt(error: Failure): void {
    const { state, total } = this.snapshot;
    const knewAny = state === 'live' || state === 'stale' || total > 0;
    this.snapshot = { ...this.snapshot, state: knewAny ? 'stale' : 'failed', error };
  }
}

/** What needs attention in a namespace or a cluster, live. With no query, it stays `loading`. */
export const useProblems = topicHook('problems', NOT_YET, () => new ProblemsReplica());
