import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ResumePreview, ResumeRequest, ResumeResult, Reverts } from '#core/api/pause.ts';
import { revertsOf, summariseReverts } from '#core/forecast/resumption.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { planResumeOf, type Reviewed, reviewSteps } from './resume-preview.ts';
import { resumeObject } from './resume.ts';
import { handBack, removeGivenUp, type Settlement } from './settlement.ts';

const NONE: Reverts = { changes: [], recreates: [] };

/** Refuses a resume with a risk that is not among those `reviewed`. With none reviewed, only a safe one passes. */
export function assertReviewed(resumption: ResumePreview, reviewed: string[]): void {
  const known = new Set(reviewed);
  if (resumption.risks.every((risk) => known.has(risk))) return;
  const summary = summariseReverts(resumption) ?? 'some of what it exposes could not be read';
  const lead = known.size > 0 ? 'Not resumed, as more is at risk than was shown' : 'Not resumed';
  throw new Failure('conflict', `${lead}: ${summary}.`, { resumption });
}

/** The look just before the write. One that fails holds up only a resume that is bound to a review. */
export async function lastLook(
  review: () => Promise<Reviewed>,
  reviewed?: string[],
): Promise<{ reverts: Reverts; settlements: Settlement[]; warnings: string[] }> {
  try {
    const { preview: resumption, settlements } = await review();
    if (reviewed) assertReviewed(resumption, reviewed);
    const { lifts, unread } = resumption;
    return {
      reverts: lifts.length > 0 ? revertsOf(resumption) : NONE,
      settlements,
      warnings: unread.length > 0 ? resumption.warnings : [],
    };
  } catch (error) {
    if (reviewed || !isFailure(error)) throw error;
    return {
      reverts: NONE,
      settlements: [],
      warnings: [`What this resume reverts is unknown. ${error.message}`],
    };
  }
}

/** A resume that someone asked for. It says what it reverts. */
export async function resumeReviewed(
  client: ClusterClient,
  ref: ObjectRef,
  request: ResumeRequest,
): Promise<ResumeResult> {
  const look = async (): Promise<Reviewed> =>
    reviewSteps(client, [await planResumeOf(client, { ref, ...request })], { dryRuns: false });
  const { reverts, settlements, ...seen } = await lastLook(look, request.reviewed);
  const warnings = [...seen.warnings, ...(await handBack(settlements))];
  const view = await resumeObject(client, ref, request);
  warnings.push(...(await removeGivenUp(settlements)));
  return { ...view, reverts, warnings: [...new Set([...warnings, ...view.warnings])] };
}
