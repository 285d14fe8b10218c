import pMap from 'p-map';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Thaw, ThawRequest } from '#core/api/freeze.ts';
import { freezeOf, type Hold, isFreezeOf } from '#core/freeze/holds.ts';
import { describeRef, refOf } from '#core/object/identity.ts';
import type { Dependent } from '#core/pause/record.ts';
import { recordedSteps } from '#core/pause/resume-steps.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { assertNamespace } from '#server/cluster/resources/scan.ts';
import { type PlannedResume, reviewSteps } from '#server/operations/pause/resume-preview.ts';
import { runResume } from '#server/operations/pause/resume.ts';
import { assertReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { handBack } from '#server/operations/pause/settlement.ts';
import { readReconciled, viewAfter } from '#server/operations/reconcilers/reconcilers.ts';
import { findHolds, READS_AT_ONCE } from './find.ts';

/** In the reverse of the freeze's order, so that no parent runs while a pause that it would undo is on. */
function planThaw(client: ClusterClient, namespace: string, holds: Hold[]): Promise<PlannedResume[]> {
  const only = (dependent: Dependent): boolean => isFreezeOf(namespace, dependent);
  async function plan({ target, id }: Hold): Promise<PlannedResume> {
    const reconciled = await readReconciled(client, refOf(target));
    const steps = recordedSteps(reconciled, reconciled.object).filter((step) => step.id === id);
    return { reconciled, steps: steps.map((step) => Object.assign(step, { only })) };
  }
  const lastFirst = holds.toSorted((a, b) => b.mark.step - a.mark.step);
  return pMap(lastFirst, plan, { concurrency: READS_AT_ONCE });
}

/** Takes the namespace off each pause of its freeze. One that fails stays recorded, and a second thaw finishes. */
export async function thawNamespace(
  client: ClusterClient,
  namespace: string,
  request: ThawRequest,
): Promise<Thaw> {
  const { holds, unread } = await findHolds(client, namespace, { fresh: true });
  const freeze = freezeOf(holds);
  const unsearched = `Could not search ${listOf(unread.map(({ what }) => what))}`;
  const mayHide = unread.length > 0 && freeze?.missing !== 0;
  if (!freeze && mayHide) {
    const code = unread.every(({ forbidden }) => forbidden) ? 'forbidden' : 'unavailable';
    throw new Failure(code, `${unsearched}, so whether ${namespace} is frozen is unknown.`);
  }
  if (!freeze) await assertNamespace(client, namespace);

  const resumes = await planThaw(client, namespace, holds);
  const { preview: review, settlements } = await reviewSteps(client, resumes);
  const failures = mayHide ? [`${unsearched}, where a part of the freeze may stay.`] : [];
  const thaw = { ...review, freeze, failures };
  if (request.dryRun) return thaw;
  if (request.reviewed) assertReviewed(review, request.reviewed);

  thaw.warnings = [...thaw.warnings, ...(await handBack(settlements))];
  for (const { reconciled, steps } of resumes) {
    try {
      const { written, warnings } = await runResume(client, reconciled, steps, request);
      // A pause that stays may end at another time now, which the timer learns from this.
      viewAfter(client, reconciled, written);
      thaw.warnings = [...new Set([...thaw.warnings, ...warnings])];
    } catch (error) {
      if (!isFailure(error)) throw error;
      const on = describeRef(refOf(reconciled.object));
      thaw.lifts = thaw.lifts.filter((lift) => describeRef(lift.on) !== on);
      if (error.code !== 'not-found') failures.push(`${on}: ${error.message}`);
    }
  }
  return thaw;
}
