import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Failure, isFailure } from '#core/api/failure.ts';
import { connect } from '#server/cluster/transport/connection.ts';
import type { Contexts } from '../cluster/contexts.ts';
import { createCredentials } from '#server/cluster/auth/credentials.ts';
import type { Admit, Visitor } from '../http/visitor.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { shareOwnWrites } from '#server/operations/edit/own-writes.ts';
import { TEAM_LIMITS } from '#server/operations/timeline/recorder-limits.ts';
import { recorderOf } from '#server/operations/timeline/recorder.ts';
import { createTeamRecords } from './records.ts';
import { type Rules, type ServedContext, soleContext } from './served-context.ts';

export const LIMITS = {
  tokens: 500,
  /** A limit for each user, so that one who makes many tokens evicts nobody else's. */
  tokensPerUser: 10,
  /** Unknown tokens that the cluster is being asked about. Known ones never wait for these. */
  newcomers: 100,
  idleMs: 10 * 60_000,
  /** How long a token may use its caches and watches before the cluster is asked about it again. */
  trustMs: 30_000,
};

interface Member extends Visitor {
  checkedAt: number;
}

export interface Members {
  admit: Admit;
  count: () => number;
}

async function nameIn(contexts: Contexts): Promise<string> {
  const name = await userName(contexts.client()).catch((error: unknown) => {
    if (!isFailure(error, 'credentials')) throw error;
    throw new Failure('unauthorized', 'The cluster does not accept this token. It may have expired.');
  });
  if (name !== undefined && name !== 'system:anonymous') return name;
  throw new Failure('unauthorized', 'The cluster does not say whose token this is (SelfSubjectReview).');
}

/**
 * Gives each token a client of its own, and so caches and watches of its own: two tokens with one name may
 * still differ in rights. Nothing is kept for a token until the cluster has accepted it.
 */
export function createMembers(served: ServedContext, rules: Rules, limits = LIMITS): Members {
  // A token travels in each request, so all can share the sockets, and a junk token leaves none behind.
  const anonymous = connect(served.cluster, {});
  const records = createTeamRecords();
  const checks = new Map<string, Promise<Member>>();
  const members = new LRUCache<string, Member>({
    max: limits.tokens,
    ttl: limits.idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: ({ contexts }) => void recorderOf(contexts.client()).stop(),
  });

  async function check(key: string, token: string, known?: Member): Promise<Member> {
    const connection = { ...anonymous, credentials: createCredentials({ token }, served.cluster) };
    const user = await nameIn(known?.contexts ?? soleContext(served, connection, rules)).catch(
      (error: unknown) => {
        if (isFailure(error, 'unauthorized')) members.delete(key);
        throw error;
      },
    );
    records.touch(user);
    const contexts: Contexts =
      known?.contexts ??
      soleContext(
        served,
        connection,
        rules,
        records.open(user, () => contexts.client()),
      );
    if (!known) shareOwnWrites(contexts.client(), records.ownWrites(user));
    const member = Object.assign(known ?? { contexts }, { user, checkedAt: Date.now() });
    const others = [...members.entries()].filter(([other, each]) => other !== key && each.user === user);
    for (const [leastUsed] of others.slice(limits.tokensPerUser - 1)) members.delete(leastUsed);
    members.set(key, member);
    void recorderOf(contexts.client()).start(TEAM_LIMITS);
    return member;
  }

  const admit: Admit = async (token, { fresh = false } = {}) => {
    if (!/^[!-~]+$/.test(token)) throw new Failure('unauthorized', 'Sign in with your Kubernetes token.');
    const key = createHash('sha256').update(token).digest('base64');
    const known = members.get(key);
    if (known && !fresh && Date.now() - known.checkedAt < limits.trustMs) return known;
    if (!known && !checks.has(key) && checks.size >= limits.newcomers) {
      throw new Failure('unavailable', 'Too many tokens are being checked. Try again in a moment.');
    }
    const checking = checks.get(key) ?? check(key, token, known).finally(() => checks.delete(key));
    checks.set(key, checking);
    return checking;
  };
  return { admit, count: () => members.size };
}
