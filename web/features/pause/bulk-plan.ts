import type { ObjectRef } from '#core/api/common.ts';
import { call } from '#web/api/call.ts';
import { type Flip, previewResume, type Shown, unforeseen } from '#web/api/pause.ts';
import { isInForce, ownPauses, pauseLabel, reachesFurther, resumeLabel } from '#web/shared/pausing/labels.ts';

/** What is to be done to one object of a selection. */
export interface Step {
  ref: ObjectRef;
  text: string;
  /** Absent if the object is left out. */
  flip?: Flip;
  /** The object is left out unless the user agrees to this. */
  harm?: string;
  /** Offers to pause the parent that would undo the pause. */
  remedy?: string;
  warnings?: string[];
}

/** That context may be protected, and only the object's page asks in its name. */
const elsewhere = (ref: ObjectRef, context: string): Step => ({
  ref,
  text: `Its switch is in ${context}. Use the object’s own page.`,
});

export async function planStep(context: string, verb: Flip['verb'], ref: ObjectRef): Promise<Step> {
  const { switches, reconcilers } = await call(context, 'GET /object/reconcilers', { query: ref });
  if (verb === 'resume') {
    const views = ownPauses(switches);
    const foreign = views.find((view) => view.context)?.context;
    if (foreign) return elsewhere(ref, foreign);
    const { lifts, warnings, sideEffects } = await previewResume(context, ref);
    // Leaving a pause that others share lifts nothing yet, but may along with the rest of the selection.
    if (lifts.length === 0 && views.length === 0)
      return { ref, text: warnings[0] ?? 'It has no pause of its own.' };
    return {
      ref,
      text: `${resumeLabel(views)}.`,
      flip: { verb, accept: sideEffects },
      harm: sideEffects?.join(' '),
    };
  }
  const unread = reconcilers.find(({ state }) => state === 'unreachable');
  const view = switches.find(({ byNameOnly }) => !byNameOnly);
  if (!view && unread) return { ref, text: `Its reconciler could not be read. ${unread.message}` };
  if (!view) return { ref, text: 'Nothing here can be paused.' };
  if (isInForce(view) && view.pause?.forThisObject) return { ref, text: 'It is already paused.' };
  if (view.context) return elsewhere(ref, view.context);
  const { id, reach, harm, threat } = view;
  return {
    ref,
    text: `${pauseLabel(view)}.${reachesFurther(view) ? ` Covers ${reach}.` : ''}`,
    flip: { verb, switch: id, confirm: !!harm },
    harm,
    remedy: threat?.remedy && `Also pause ${threat.remedy.subject}, which covers ${threat.remedy.reach}`,
    warnings: threat && [threat.message],
  };
}

/** The resumes of a selection are reviewed together, as they may end a pause that none would end alone. */
export async function reviewSteps(context: string, steps: Step[]): Promise<Shown | undefined> {
  const resumes = steps.filter(({ flip }) => flip?.verb === 'resume').map(({ ref }) => ({ ref }));
  return resumes.length > 0
    ? call(context, 'POST /objects/resumption', { body: { resumes } }).catch(unforeseen)
    : undefined;
}
