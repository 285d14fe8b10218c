import { type Failure, isFailure } from '#core/api/failure.ts';
import { changedBy } from '#core/bundle/outcome.ts';
import { scrubFields } from '#core/bundle/sensitive.ts';
import type { Staged } from '#core/bundle/stages.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { groupOf, uidOf } from '#core/object/identity.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { discover, findResource } from '#server/cluster/resources/discovery.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { explainRefusal } from '#server/operations/write/refusal.ts';
import { Race } from '../write/races.ts';
import { applyOnce } from './apply-object.ts';
import { findObject, type Outcome, poll, type Run } from './run.ts';

/** Admission wants these to exist, and the same stage or a controller is about to make them. */
const ABOUT_TO_EXIST = /serviceaccount "[^"]*" not found|no PriorityClass with name|status unknown for quota/;

export interface Attempt extends Outcome {
  /** Why it failed, where trying again or an earlier stage could change that. */
  obstacle?: 'unserved' | 'temporary' | 'raced' | 'absent' | 'unbound' | 'invalid';
  /** The object as the attempt found it. */
  before?: JsonObject;
}

/** Kubernetes' own groups gain no kinds, so a kind that one lacks is a mistake. */
async function mayComeToBeServed({ client }: Run, { ref }: Staged): Promise<boolean> {
  const group = groupOf(ref.apiVersion);
  if (!group.includes('.')) return false;
  const isServed = (await discover(client)).resources.some(({ apiVersion }) => groupOf(apiVersion) === group);
  return !(
    isServed &&
    /^(rbac\.authorization|networking|storage|admissionregistration|apiextensions)\.k8s\.io$/.test(group)
  );
}

async function obstacleOf(
  run: Run,
  member: Staged,
  error: Failure,
  explained: Failure,
): Promise<Attempt['obstacle']> {
  if (error instanceof Race) return 'raced';
  if (explained.code === 'unavailable' || ABOUT_TO_EXIST.test(error.message)) return 'temporary';
  if (explained.code === 'invalid') return 'invalid';
  if (error.code !== 'not-found') return undefined;
  if (error instanceof ClusterError && error.message.startsWith('namespaces ')) return 'absent';
  if (/^(cluster)?role(binding)?s\.rbac\./.test(error.message)) return 'unbound';
  return (await mayComeToBeServed(run, member)) ? 'unserved' : undefined;
}

function describeFailure({ message, details }: Failure, { source, lineNear }: Staged): string {
  const lines = details.problems?.map(
    (problem) => `${source.file}:${lineNear(fromPointer(problem.pointer ?? ''))}: ${problem.message}`,
  );
  return lines?.join('\n') ?? `${source.file}:${source.line}: ${message}`;
}

/** Never throws for what the cluster or the input did, and quotes no sensitive value. */
async function attempt(run: Run, member: Staged): Promise<Attempt> {
  const { client, options } = run;
  let live: JsonObject | undefined;
  const clean = (text: string): string =>
    scrubFields(text, [member.manifest, live], options.sensitiveFields ?? []);
  try {
    const { namespaced } = await findResource(client, member.ref);
    live = await findObject(client, member.ref);
    const manifest = namespaced
      ? member.manifest
      : withValue(member.manifest, ['metadata', 'namespace'], undefined);
    const outcome = await applyOnce(run, manifest, live);
    return { ...outcome, notes: outcome.notes?.length ? outcome.notes.map(clean) : undefined };
  } catch (error) {
    const explained = explainRefusal(error, member.manifest, live);
    if (!isFailure(error) || !isFailure(explained)) throw error;
    return {
      result: error instanceof Unconfirmed ? 'unconfirmed' : 'failed',
      before: live,
      message: clean(describeFailure(explained, member)),
      obstacle: await obstacleOf(run, member, error, explained),
    };
  }
}

/** For a plan, which waits for nothing but looks again at an object that changed under it. */
export async function attemptUnraced(run: Run, member: Staged, tries = 3): Promise<Attempt> {
  const outcome = await attempt(run, member);
  return outcome.obstacle === 'raced' && tries > 1 ? attemptUnraced(run, member, tries - 1) : outcome;
}

/** Tries for as long as the refusal is temporary and the run lasts. A write in doubt stays so until one is accepted. */
export async function attemptUntilAccepted(
  run: Run,
  member: Staged,
  onRetry: (why?: string) => void,
): Promise<Outcome> {
  let last: Attempt = { result: 'skipped' };
  let doubted: Attempt | undefined;
  await poll(run, async () => {
    const previous = last.message;
    last = await attempt(run, member);
    if (last.result === 'unconfirmed') doubted ??= last;
    const isOver = !['temporary', 'raced', 'unserved'].includes(last.obstacle ?? '');
    if (!isOver && !run.signal.aborted && last.message !== previous) onRetry(last.message);
    return isOver;
  });
  if (!doubted) return last;
  if (!last.object)
    return {
      ...last,
      result: 'unconfirmed',
      message: [...new Set([doubted.message, last.message])].join('\n'),
    };
  // The write in doubt may have done the work, and left the last one nothing to change.
  if (!doubted.before) return { ...last, result: 'created' };
  if (uidOf(doubted.before) !== uidOf(last.object)) return { ...last, result: 'recreated' };
  return changedBy(run.manager, doubted.before, last.object) ? { ...last, result: 'configured' } : last;
}
