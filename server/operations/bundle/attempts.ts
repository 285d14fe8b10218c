import { type Failure, isFailure } from '#core/api/failure.ts';
import { scrubFields } from '#core/bundle/sensitive.ts';
import type { Staged } from '#core/bundle/stages.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { groupOf } from '#core/object/identity.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { discover, findResource } from '#server/cluster/resources/discovery.ts';
import { explainRefusal } from '#server/operations/write/refusal.ts';
import { Race } from '../write/races.ts';
import { applyOnce } from './apply-object.ts';
import { findObject, type Outcome, poll, type Run } from './run.ts';

/** Admission wants these to exist, and the same stage or a controller is about to make them. */
const ABOUT_TO_EXIST = /serviceaccount "[^"]*" not found|no PriorityClass with name|status unknown for quota/;

export interface Attempt extends Outcome {
  /** Why it failed, where trying again or an earlier stage could change that. */
  obstacle?: 'unserved' | 'temporary' | 'absent' | 'invalid';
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
  if (error instanceof Race || explained.code === 'unavailable' || ABOUT_TO_EXIST.test(error.message))
    return 'temporary';
  if (explained.code === 'invalid') return 'invalid';
  if (error.code !== 'not-found') return undefined;
  if (error instanceof ClusterError && error.message.startsWith('namespaces ')) return 'absent';
  return (await mayComeToBeServed(run, member)) ? 'unserved' : undefined;
}

function describeFailure({ message, details }: Failure, { source, lineNear }: Staged): string {
  const lines = details.problems?.map(
    (problem) => `${source.file}:${lineNear(fromPointer(problem.pointer ?? ''))}: ${problem.message}`,
  );
  return lines?.join('\n') ?? `${source.file}:${source.line}: ${message}`;
}

/** Never throws for what the cluster or the input did, and quotes no sensitive value. */
export async function attempt(run: Run, member: Staged): Promise<Attempt> {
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
      result: 'failed',
      message: clean(describeFailure(explained, member)),
      obstacle: await obstacleOf(run, member, error, explained),
    };
  }
}

/** Tries for as long as the refusal is temporary and the run lasts. */
export async function attemptUntilAccepted(
  run: Run,
  member: Staged,
  onRetry: (why?: string) => void,
): Promise<Outcome> {
  let last: Attempt = { result: 'skipped' };
  await poll(run, async () => {
    const previous = last.message;
    last = await attempt(run, member);
    const isOver = last.obstacle !== 'temporary' && last.obstacle !== 'unserved';
    if (!isOver && last.message !== previous) onRetry(last.message);
    return isOver;
  });
  return last;
}
