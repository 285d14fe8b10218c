import pMap from 'p-map';
import { CRD } from '#core/bundle/members.ts';
import { tierOf } from '#core/bundle/order.ts';
import type { Stage, Staged } from '#core/bundle/stages.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupKindOf, uidOf } from '#core/object/identity.ts';
import { completionOf } from '#core/readiness/completion.ts';
import { type Attempt, attemptUnraced, attemptUntilAccepted } from './attempts.ts';
import { isSetback, type RunTracker } from './tracker.ts';
import type { Run } from './run.ts';
import { awaitReady, type Judge, looksAt, readById } from './waiting.ts';

const CONCURRENT_OBJECTS = 16;

function whyUnchecked({ obstacle, message }: Attempt): string {
  if (obstacle === 'unbound') return 'Its role comes first.';
  if (obstacle === 'absent') return 'Its Namespace comes first.';
  return obstacle === 'unserved' ? 'Its kind is not served yet.' : `For now it is refused: ${message}`;
}

/** Applies the members of one bundle, and remembers which objects they became. */
export class StageRunner {
  readonly appliedUids = new Set<string>();
  readonly #run: Run;
  readonly #tracker: RunTracker;
  readonly #members: Map<string, Staged>;
  readonly #applied = new Map<string, JsonObject>();
  readonly #ready = new Set<string>();

  constructor(run: Run, tracker: RunTracker, stages: Stage[]) {
    this.#run = run;
    this.#tracker = tracker;
    this.#members = new Map(stages.flatMap(({ members }) => members.map((member) => [member.id, member])));
  }

  /** A dry run. What fails only for want of an earlier stage is unchecked. */
  async plan({ members, postCluster }: Stage, isFirstWave: boolean): Promise<void> {
    const waitsForEarlier = (member: Staged, { obstacle }: Attempt): boolean => {
      const isChanging = (id: string): boolean => this.#tracker.resultOf(id) !== 'unchanged';
      if (obstacle === 'unbound') return member.referent !== undefined && isChanging(member.referent);
      if (obstacle === 'invalid') return member.needs.some((id) => id.startsWith(CRD) && isChanging(id));
      const comesLater = !isFirstWave || postCluster || member.dependsOn.length > 0;
      if (obstacle === 'unserved') return comesLater || member.needs.some((id) => id.startsWith(CRD));
      return (
        obstacle === 'temporary' ||
        obstacle === 'raced' ||
        (obstacle === 'absent' && member.needs.some(isChanging))
      );
    };
    await this.#each(members, async (member) => {
      const outcome = await attemptUnraced(this.#run, member);
      if (outcome.object) this.appliedUids.add(uidOf(outcome.object));
      const unchecked = { result: 'unchecked', message: whyUnchecked(outcome) } as const;
      this.#tracker.settle(member.id, waitsForEarlier(member, outcome) ? unchecked : outcome);
    });
  }

  async apply(members: Staged[]): Promise<void> {
    for (const tier of new Set(members.map(({ ref }) => tierOf(ref))))
      await this.#applyTogether(members.filter(({ ref }) => tierOf(ref) === tier));
  }

  async #applyTogether(members: Staged[]): Promise<void> {
    await this.#each(members, async (member) => {
      const { id, referent } = member;
      if (this.#tracker.resultOf(id) || (referent && isSetback(this.#tracker.resultOf(referent)))) return;
      const blocker = await this.#awaitOutsiders(member);
      if (blocker) return this.#tracker.settle(id, { result: 'failed', message: blocker });
      this.#tracker.update(id, { state: 'applying' });
      const outcome = await attemptUntilAccepted(this.#run, member, (message) =>
        this.#tracker.update(id, { state: 'retrying', message }),
      );
      if (outcome.object) this.appliedUids.add(uidOf(outcome.object));
      if (outcome.object) this.#applied.set(id, outcome.object);
      this.#tracker.settle(id, outcome);
    });
  }

  /** Waits for those members that are applied and not known to be ready. One that never is has failed. */
  async awaitReady(isWanted: (member: Staged) => boolean, judge: Judge): Promise<void> {
    const members = [...this.#members.values()].filter(
      (member) => this.#applied.has(member.id) && !this.#ready.has(member.id) && isWanted(member),
    );
    await this.#each(members, async ({ id }) => {
      const why = await awaitReady(
        this.#run,
        looksAt(this.#run, this.#applied.get(id) ?? {}),
        judge,
        (message) => this.#tracker.update(id, { state: 'waiting', message }),
      );
      this.#ready.add(id);
      this.#tracker.update(id, {
        state: 'done',
        ...(why !== undefined && { result: 'failed', message: `It was applied, but is not ready: ${why}` }),
      });
    });
  }

  async #awaitOutsiders({ id, dependsOn }: Staged): Promise<string | undefined> {
    for (const other of dependsOn.filter((each) => !this.#members.has(each))) {
      const say = (why: string): string => `It depends on ${other}, which is not ready: ${why}`;
      const why = await awaitReady(
        this.#run,
        () => readById(this.#run, other),
        completionOf,
        (reason) => this.#tracker.update(id, { state: 'waiting', message: say(reason) }),
      );
      if (why !== undefined) return say(why);
    }
    return undefined;
  }

  async #each(members: Staged[], work: (member: Staged) => Promise<void>): Promise<void> {
    const inTurn = async (member: Staged): Promise<void> => {
      await this.#run.caughtUp();
      if (!this.#run.signal.aborted) await work(member);
    };
    await pMap(members, inTurn, { concurrency: CONCURRENT_OBJECTS });
  }
}

export const isDefinition = ({ ref }: Staged): boolean => groupKindOf(ref) === CRD;
