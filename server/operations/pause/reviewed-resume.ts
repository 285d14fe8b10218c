import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { ResumePreview, ResumeRequest, ResumeResult, Reverts } from '#core/api/pause.ts';
import { revertsOf, summariseReverts } from '#core/forecast/resumption.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { reviewResume } from './resume-preview.ts';
import { resumeObject } from './resume.ts';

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
  review: () => Promise<ResumePreview>,
  reviewed?: string[],
): Promise<{ reverts: Reverts; warnings: string[] }> {
  try {
    const resumption = await review();
    if (reviewed) assertReviewed(resumption, reviewed);
    const { lifts, unread } = resumption;
    return {
      reverts: lifts.length > 0 ? revertsOf(resumption) : NONE,
      warnings: unread.length > 0 ? resumption.warnings : [],
    };
  } catch (error) {
    if (reviewed || !isFailure(error)) throw error;
    return { reverts: NONE, warnings: [`What this resume reverts is unknown. ${error.message}`] };
  }
}

/** A resume that someone asked for. It says what it reverts. */
export async function resumeReviewed(
  client: ClusterClient,
  ref: ObjectRef,
  request: ResumeRequest,
): Promise<ResumeResult> {
  const look = (): Promise<ResumePreview> => reviewResume(client, [{ ref, ...request }], { dryRuns: false });
  const { reverts, warnings } = await lastLook(look, request.reviewed);
  const view = await resumeObject(client, ref, request);
  return { ...view, reverts, warnings: [...new Set([...warnings, ...view.warnings])] };
}
