import type { ApplicationRef, Run, RunRequest } from '#core/api/applications.ts';
import { Failure } from '#core/api/failure.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import { runOf } from '#core/applications/run.ts';
import { summariseReverts } from '#core/forecast/resumption.ts';
import { type JsonObject, withValue } from '#core/json/value.ts';
import { annotationOf, describeRef, nameOf, refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { Plan } from '#core/pause/plan-pause.ts';
import type { Trigger } from '#core/reconcilers/application-type.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { vetBy, writePlan } from '#server/operations/pause/pause-write.ts';
import { reviewSteps } from '#server/operations/pause/resume-preview.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';

function triggerOf(ref: ApplicationRef): Trigger {
  const trigger = reconcilerTypeOf(ref)?.application?.trigger;
  if (!trigger)
    throw new Failure('invalid', `${describeRef(ref)} has no controller that can be asked to run.`);
  return trigger;
}

function runUnlessPaused(client: ClusterClient, application: JsonObject, trigger: Trigger): Run {
  const run = runOf(application, trigger, knownSwitches(client));
  if (run.refusal) throw new Failure('conflict', run.refusal);
  return run;
}

/** A run puts at risk what a resume does, so it gets the same review. */
async function review(
  client: ClusterClient,
  application: JsonObject,
  { applies }: Run,
): Promise<ResumePreview> {
  const running = applies === 'never' ? undefined : application;
  return (await reviewSteps(client, [], { running })).preview;
}

export async function previewReconcile(client: ClusterClient, ref: ApplicationRef): Promise<ResumePreview> {
  const trigger = triggerOf(ref);
  const application = await lookupIn(client).get(ref);
  return review(client, application, runUnlessPaused(client, application, trigger));
}

/** Writes the request, and leaves nobody owning it, so that the tool's own CLI meets no claim of ours. */
export async function reconcileNow(
  client: ClusterClient,
  ref: ApplicationRef,
  { reviewed = [], ...consent }: RunRequest,
): Promise<{ warnings: string[] }> {
  const trigger = triggerOf(ref);
  const application = await lookupIn(client).get(ref);
  const run = runUnlessPaused(client, application, trigger);
  const resumption = await review(client, application, run);
  if (resumption.risks.some((risk) => !reviewed.includes(risk))) {
    const summary = summariseReverts(resumption) ?? 'some of its objects could not be read';
    throw new Failure('conflict', `${nameOf(ref)} was not asked to run: ${summary}.`, { resumption });
  }

  const now = new Date().toISOString();
  const request = (live: JsonObject): Plan => {
    if (runUnlessPaused(client, live, trigger).applies !== run.applies)
      throw new Failure(
        'stale',
        `The settings of ${nameOf(ref)} have just changed. It was not asked to run.`,
      );
    const keys = ['metadata', 'annotations', trigger.annotation];
    return { manifest: withValue(manifestOf(live), keys, trigger.value(live, now)), warnings: [] };
  };
  const { manifest, after, warnings } = await writePlan(
    client,
    application,
    request,
    vetBy(consent),
    () => [],
  );
  // Without the request there is nothing pending, which would pass for the controller's answer.
  if (annotationOf(after, trigger.annotation) !== annotationOf(manifest, trigger.annotation)) {
    throw new Failure(
      'invalid',
      `The cluster did not store ${trigger.annotation} as it was sent, so ${nameOf(refOf(after))} may not run. An admission webhook or policy changes it.`,
    );
  }
  return { warnings };
}
