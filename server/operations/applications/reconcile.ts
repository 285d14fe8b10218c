import { setTimeout as sleep } from 'node:timers/promises';
import type { ApplicationRef, Run, RunRequest } from '#core/api/applications.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Consent } from '#core/api/consent.ts';
import { Failure } from '#core/api/failure.ts';
import type { ResumePreview } from '#core/api/pause.ts';
import { asMember } from '#core/applications/health.ts';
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

const FETCH_PATIENCE_MS = 60_000;
const FETCH_POLL_MS = 500;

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
async function ask(
  client: ClusterClient,
  object: JsonObject,
  trigger: Trigger,
  consent: Consent,
  check: (live: JsonObject) => void,
): Promise<string[]> {
  const now = new Date().toISOString();
  const request = (live: JsonObject): Plan => {
    check(live);
    const keys = ['metadata', 'annotations', trigger.annotation];
    return { manifest: withValue(manifestOf(live), keys, trigger.value(live, now)), warnings: [] };
  };
  const { manifest, after, warnings } = await writePlan(client, object, request, vetBy(consent), {
    ownersAfter: () => [],
  });
  // Without the request there is nothing pending, which would pass for the controller's answer.
  if (annotationOf(after, trigger.annotation) !== annotationOf(manifest, trigger.annotation)) {
    throw new Failure(
      'invalid',
      `The cluster did not store ${trigger.annotation} as it was sent, so ${nameOf(refOf(after))} may not run. An admission webhook or policy changes it.`,
    );
  }
  return warnings;
}

/** Waits for the fetch, or the application would first apply the old revision over a fix that the new one has. */
async function fetchSource(
  client: ClusterClient,
  ref: ObjectRef,
  trigger: Trigger,
  consent: Consent,
): Promise<string[]> {
  const read = (): Promise<JsonObject> => lookupIn(client).get(ref);
  const warnings = await ask(client, await read(), trigger, consent, (live) =>
    runUnlessPaused(client, live, trigger),
  );
  for (const deadline = Date.now() + FETCH_PATIENCE_MS; Date.now() < deadline; await sleep(FETCH_POLL_MS)) {
    const source = await read();
    if (trigger.isPending(source)) continue;
    const { state, health } = asMember(source);
    if (state !== 'failing') return warnings;
    throw new Failure(
      'conflict',
      `${nameOf(ref)} could not fetch, so no run was asked for. ${health?.message ?? ''}`,
    );
  }
  throw new Failure(
    'conflict',
    `${nameOf(ref)} was asked to fetch, and has not answered in a minute. No run was asked for.`,
  );
}

/** Refuses if the run would put at risk what was not shown. */
async function readReviewed(
  client: ClusterClient,
  ref: ApplicationRef,
  reviewed: string[],
): Promise<{ application: JsonObject; run: Run }> {
  const application = await lookupIn(client).get(ref);
  const run = runUnlessPaused(client, application, triggerOf(ref));
  const resumption = await review(client, application, run);
  if (resumption.risks.every((risk) => reviewed.includes(risk))) return { application, run };
  const summary = summariseReverts(resumption) ?? 'some of its objects could not be read';
  throw new Failure('conflict', `${nameOf(ref)} was not asked to run: ${summary}.`, { resumption });
}

export async function reconcileNow(
  client: ClusterClient,
  ref: ApplicationRef,
  { reviewed = [], withSource, ...consent }: RunRequest,
): Promise<{ warnings: string[] }> {
  const trigger = triggerOf(ref);
  const warnings: string[] = [];
  if (withSource) {
    // A new revision starts a run by itself, so the review comes before the fetch too.
    const { fetcher } = (await readReviewed(client, ref, reviewed)).run;
    if (!fetcher)
      throw new Failure('invalid', `${describeRef(ref)} has no source that can be asked to fetch.`);
    warnings.push(...(await fetchSource(client, fetcher, trigger, consent)));
  }
  const { application, run } = await readReviewed(client, ref, reviewed);
  const ofRequest = await ask(client, application, trigger, consent, (live) => {
    if (runUnlessPaused(client, live, trigger).applies !== run.applies)
      throw new Failure(
        'stale',
        `The settings of ${nameOf(ref)} have just changed. It was not asked to run.`,
      );
  });
  return { warnings: [...warnings, ...ofRequest] };
}
