import type { BulkEvent, BulkPauseRequest, BulkResumeRequest, Selected } from '#core/api/bulk.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Reconciliation, ResumePreview, ResumeResult } from '#core/api/pause.ts';
import { hasNothingNew } from '#core/bulk/resume-risks.ts';
import { isInForce, ownPauses } from '#core/pause/in-force.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { previewResume, reviewResume } from '#server/operations/pause/resume-preview.ts';
import { resumeReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { assertSame, eachObject, type Report } from './each.ts';

const skipped = (message: string): Report => ({ status: 'skipped', message });

/** That context may be protected, and only the object's page asks in its name. */
const elsewhere = (context: string): Report =>
  skipped(`Its switch is in ${context}. Use the object’s own page.`);

async function readSame(client: ClusterClient, ref: ObjectRef, selected: Selected): Promise<Reconciliation> {
  assertSame(selected, await getObject(client, ref));
  return readReconcilers(client, ref);
}

function planPause({ switches, reconcilers }: Reconciliation, wanted?: string): Report {
  const view = switches.find(({ id, byNameOnly }) => (wanted ? id === wanted : !byNameOnly));
  const unread = reconcilers.find(({ state }) => state === 'unreachable');
  if (!view && unread) return skipped(`Its reconciler could not be read. ${unread.message}`);
  if (!view) return skipped(wanted ? `It has no switch ${wanted}.` : 'Nothing here can be paused.');
  if (isInForce(view) && view.pause?.forThisObject)
    return { status: 'unchanged', message: 'It is already paused.' };
  return view.context ? elsewhere(view.context) : { status: 'previewed', switches: [view] };
}

export function pauseObjects(
  client: ClusterClient,
  request: BulkPauseRequest,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  return eachObject(
    request,
    {
      async act(ref, { pause = request.pause ?? {}, ...selected }) {
        const plan = planPause(await readSame(client, ref, selected), pause.switch);
        if (request.dryRun || plan.status !== 'previewed') return plan;
        return { status: 'done', warnings: (await pauseObject(client, ref, pause)).warnings };
      },
    },
    signal,
  );
}

/** Resumes one object after another, under the yes to a review of them all together. */
function resumerOf(
  client: ClusterClient,
  { objects, reviewed }: BulkResumeRequest,
): (ref: ObjectRef, accept?: string[]) => Promise<ResumeResult> {
  const left: ObjectRef[] = [];
  let first: Promise<ResumePreview | undefined> | undefined;
  async function firstLook(): Promise<ResumePreview | undefined> {
    try {
      const resumes = objects.map((ref) => ({ ref }));
      const review = await reviewResume(client, resumes, { dryRuns: false });
      return review.risks.every((risk) => reviewed?.includes(risk)) ? review : undefined;
    } catch (error) {
      if (!isFailure(error)) throw error;
      return undefined;
    }
  }
  return async (ref, accept) => {
    const agreed = reviewed && (await (first ??= firstLook()));
    const result = await resumeReviewed(client, ref, { reviewed, accept }).catch((error: unknown) => {
      const later = isFailure(error) ? error.details.resumption : undefined;
      if (!later || !agreed || !hasNothingNew(later, agreed, left)) throw error;
      return resumeReviewed(client, ref, { reviewed: later.risks, accept });
    });
    left.push(ref);
    return result;
  };
}

export function resumeObjects(
  client: ClusterClient,
  request: BulkResumeRequest,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  const resume = resumerOf(client, request);
  return eachObject(
    request,
    {
      // So that the one which ends a shared pause knows that it does.
      inTurn: true,
      async act(ref, { accept, ...selected }) {
        const switches = ownPauses((await readSame(client, ref, selected)).switches);
        const foreign = switches.find(({ context }) => context)?.context;
        if (foreign) return elsewhere(foreign);
        // Leaving a pause that others share lifts nothing yet, but may along with the rest of the selection.
        if (request.dryRun || switches.length === 0) {
          const { lifts, warnings, sideEffects } = await previewResume(client, ref);
          if (lifts.length === 0 && switches.length === 0)
            return skipped(warnings[0] ?? 'It has no pause of its own.');
          if (request.dryRun) return { status: 'previewed', switches, sideEffects };
        }
        return { status: 'done', warnings: (await resume(ref, accept)).warnings };
      },
      /** The resumes are reviewed together, as they may end a pause that none would end alone. */
      async conclude(outcomes) {
        const resumes = outcomes.filter(({ status }) => status === 'previewed').map(({ ref }) => ({ ref }));
        if (resumes.length === 0) return { warnings: [] };
        try {
          return { warnings: [], resumption: await reviewResume(client, resumes) };
        } catch (error) {
          if (!isFailure(error)) throw error;
          return { warnings: [`What this resume reverts is unknown. ${error.message}`] };
        }
      },
    },
    signal,
  );
}
