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

/** What was known before an interruption stays, as stale, until the server has looked at everything again. */
export class ProblemsReplica {
  snapshot = NOT_YET;
  #isFromBefore = false;

  apply({ problems, unread = [], total, status }: ProblemsUpdate): void {
    const error = status.error && new Failure(status.error.code, status.error.message);
    const isBlank = status.state === 'loading' || (error?.code === 'unavailable' && !problems?.length);
    if (this.snapshot.state === 'stale' && isBlank) {
      this.snapshot = { ...this.snapshot, error: error ?? this.snapshot.error };
      return;
    }
    if (this.#isFromBefore && status.state === 'loading') return;
    this.#isFromBefore = false;
    const known = problems ?? [];
    this.snapshot = { problems: known, unread, total: total ?? known.length, state: status.state, error };
  }

  startOver(): void {
    this.#isFromBefore = this.snapshot.state === 'live';
  }

  interrupt(error: Failure): void {
    const { state, total } = this.snapshot;
    const knewAny = state === 'live' || state === 'stale' || total > 0;
    this.snapshot = { ...this.snapshot, state: knewAny ? 'stale' : 'failed', error };
  }
}

/** What needs attention in a namespace or a cluster, live. With no query, it stays `loading`. */
export const useProblems = topicHook('problems', NOT_YET, () => new ProblemsReplica());
