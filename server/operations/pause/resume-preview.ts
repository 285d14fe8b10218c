import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import type { IncomingChange, ManualChange, Resume, ResumePreview } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import type { Unread } from '#core/api/survey.ts';
import { renderedAs } from '#core/drift/rendered.ts';
import { holdersOf, pathOfPointer, valueAtPointer } from '#core/fields/pointers.ts';
import { isAbout, type NoReading, type Reading } from '#core/forecast/reading.ts';
import {
  type Aftermath,
  changesAfterResume,
  heirOf,
  isAtRisk,
  mayBeReverted,
} from '#core/forecast/resumption.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf, uidOf } from '#core/object/identity.ts';
import { planResume } from '#core/pause/plan-resume.ts';
import { proposalsOf, waitsToLand } from '#core/pause/proposals.ts';
import { type Dependent, type RecordedProposal, recordedOn } from '#core/pause/record.ts';
import { ResumeSimulation } from '#core/pause/resume-simulation.ts';
import { type ResumeStep, resumeSteps } from '#core/pause/resume-steps.ts';
import { fieldsInForce, isOn, type ReconciledObject, stopSwitchesOf } from '#core/pause/switches.ts';
import { threatTo } from '#core/pause/threats.ts';
import { chainOf, gapIn } from '#core/reconcilers/chain.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { unlessUnread } from '#server/cluster/resources/scan.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { digestOf } from '#server/operations/digest.ts';
import { lastAppliedOf } from '#server/operations/reconcilers/forecast.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { readMembers } from '#server/operations/reconcilers/members.ts';
import { clientOf, knownSwitches, readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { createSourceReader, type SourceReader } from '#server/operations/source/reader.ts';
import { type Examined, landingOf } from './landing.ts';
import { foreseeEffect } from './pause-write.ts';
import { type Settlement, withGivenUp } from './settlement.ts';

// The one review of a resume: from a page, a selection, the command line, a timer or a thaw.

const concurrency = 8;
const UNREAD_NAMED = 5;
/** A source that takes longer counts as not looked at. */
const SOURCE_PATIENCE_MS = 15_000;

export interface PlannedResume {
  reconciled: ReconciledObject;
  steps: ResumeStep[];
}

/** A review, and what a resume that follows it has to settle. */
export interface Reviewed {
  preview: ResumePreview;
  settlements: Settlement[];
}

interface Options {
  /** Whether to learn by dry runs what admission adds. A write that follows at once finds that out itself. */
  dryRuns?: boolean;
  patienceMs?: number;
  /** A reconciler that is asked to run now, which exposes its members as a resume would. */
  running?: JsonObject;
}

/** An object that a resume lets a reconciler write to again, and its context if that is another. */
interface Exposed extends ReconciledObject {
  context?: string;
}

/** What a review has found so far. */
interface Review {
  client: ClusterClient;
  simulation: ResumeSimulation;
  /** By UID. */
  exposed: Map<string, Exposed>;
  /** The UIDs of the reconcilers whose members are among them. */
  opened: Set<string>;
  recreates: ObjectRef[];
  unread: Unread[];
  patienceMs: number;
  /** By the context of the objects. */
  sources: Map<string | undefined, SourceReader>;
  /** By UID. */
  readings: Map<string, Promise<Reading | NoReading | undefined>>;
  caveats: string[];
  /** Those of the dependents that are released. */
  proposals: RecordedProposal[];
  settlements: Settlement[];
}

function readSource(review: Review, exposed: Exposed): Promise<Reading | NoReading | undefined> {
  const { sources, readings, patienceMs } = review;
  const { object, chain, context } = exposed;
  const there = clientOf(review.client, exposed);
  const reader =
    sources.get(context) ??
    createSourceReader(there, lookupIn(there), { patienceMs, withEarlier: true, withUpcoming: true });
  sources.set(context, reader);
  const parents = chain.filter(({ depth }) => depth === 1);
  const reading = readings.get(uidOf(object)) ?? reader.read({ live: object, parents });
  readings.set(uidOf(object), reading);
  return reading;
}

/** A source that is set up to be read, and was not, leaves the resume unproven. So does an apply that would fail. */
function noteGaps({ unread, caveats }: Review, object: JsonObject, reading: Reading | NoReading): void {
  const by = nameOf(reading.reconciler);
  if (reading.state === 'slow' || reading.state === 'failed')
    unread.push({ what: `the source of ${by}`, forbidden: false, message: reading.message });
  if (reading.state !== 'read') return;
  if (reading.refusal) {
    const what = `the next apply of ${describeRef(refOf(object))}`;
    unread.push({ what, forbidden: false, message: `The cluster refuses it: ${reading.refusal}` });
  } else if (reading.caveat && reading.drift.length > 0) caveats.push(reading.caveat);
}

/** The objects that the resumed reconcilers' sources have gained since they were last applied. */
function newObjects({ sources, opened }: Review): IncomingChange[] {
  return [...sources.values()]
    .flatMap(({ builds }) => builds)
    .filter(
      ({ next: { source } }) => !source.parent.type.objectless && opened.has(uidOf(source.parent.object)),
    )
    .flatMap(({ next, earlier }) =>
      next.objects.filter((each) => earlier && !renderedAs(earlier.objects, each)),
    )
    .map((object) => ({ ref: refOf(object), pointer: '', path: [], op: 'add' }));
}

/** Why a source that was read may not be what is applied next, as for a release whose values have moved on. */
const sourceWarnings = ({ sources }: Review): string[] =>
  [...sources.values()].flatMap(({ builds }) =>
    builds.flatMap(({ next }) => next.source.recipe.warnings ?? []),
  );

/** These sources count as not read, and are no risk by themselves: no second try would read them. */
const unrenderableAmong = (findings: Examined[]): string[] =>
  findings.flatMap(({ reading }) =>
    reading?.state === 'unrenderable'
      ? [`The objects of ${nameOf(reading.reconciler)} are judged without their source. ${reading.message}`]
      : [],
  );

/** Adds the members of a reconciler, and the objects for whose sake it was paused. */
async function exposeMembers(review: Review, reconciler: JsonObject, where?: string): Promise<void> {
  const { client, exposed, opened, unread } = review;
  if (opened.has(uidOf(reconciler))) return;
  opened.add(uidOf(reconciler));
  // An object that names it as its own reconciler shows which cluster it applies to.
  const member = [...exposed.values()].find(({ chain }) =>
    chain.some(({ depth, object }) => depth === 1 && object && uidOf(object) === uidOf(reconciler)),
  );
  const context = member ? member.context : where;
  const there = clientOf(client, { context });
  const lookup = remembering(lookupIn(there));
  const members = await readMembers(there, reconciler, { remote: member !== undefined });
  unread.push(...members.unread);
  if (reconcilerTypeOf(refOf(reconciler))?.role === 'deployer') review.recreates.push(...members.missing);

  const known = new Set([...exposed.keys(), ...members.objects.map(uidOf)]);
  const dependents = await pMap(
    [...recordedOn(reconciler).values()]
      .flatMap((entry) => entry.for)
      .filter(({ uid, freeze }) => !freeze && !known.has(uid)),
    ({ apiVersion, kind, namespace, name }) =>
      unlessUnread(
        describeRef({ apiVersion, kind, namespace, name }),
        () => lookup.get({ apiVersion, kind, namespace, name }),
        (each) => unread.push(each),
      ),
    { concurrency },
  );
  const found = await pMap(
    [...members.objects, ...dependents.filter((each) => each !== undefined)],
    async (object) => ({
      object,
      chain: await chainOf(object, lookup),
      definitions: knownSwitches(client),
      context,
    }),
    { concurrency },
  );
  for (const each of found) if (!exposed.has(uidOf(each.object))) exposed.set(uidOf(each.object), each);
}

/** The object's own pauses that the resumed reconcilers will undo. The simulation then has them off. */
function undonePauses({ simulation }: Review, exposed: Exposed): ManualChange[] {
  const resumed = simulation.after(exposed);
  const { object, definitions } = resumed;
  return stopSwitchesOf(object, definitions).flatMap((option) => {
    const fields = fieldsInForce(option.definition, object);
    const threat = isOn(option) && !threatTo(exposed, option) && threatTo(resumed, option);
    if (!threat) return [];
    simulation.undo(object, fields);
    return fields.map((pointer) => ({
      ref: refOf(object),
      pointer,
      path: pathOfPointer(pointer),
      manager: holdersOf(object, pointer)[0]?.manager ?? '',
      live: valueAtPointer(object, pointer),
      forecast: { verdict: 'reverted' as const, reason: threat.message, by: nameOf(threat.link.ref) },
    }));
  });
}

/** Notes what the resume settles on an object whose source was read. */
function withSettlement(
  review: Review,
  exposed: Exposed,
  reading: Reading,
  shape: Shape,
  aftermath: Aftermath,
): Aftermath {
  const { object: live, chain } = exposed;
  const parent = chain.find((link) => isAbout(reading, link));
  const heir = parent && heirOf(live, parent);
  if (!heir) return aftermath;
  const comparison = { live, source: reading.source, outcome: reading.outcome, shape };
  const { changes, removals } = withGivenUp(aftermath.changes, reading.drift, comparison, review.proposals);
  review.settlements.push({ ...comparison, client: clientOf(review.client, exposed), heir, removals });
  return {
    ...aftermath,
    changes,
    caughtUp: aftermath.caughtUp.map((each) => Object.assign(each, { atResume: true })),
  };
}

async function examine(review: Review, exposed: Exposed): Promise<Examined> {
  const { client, simulation, unread } = review;
  const { object, definitions, context } = exposed;
  const undone = undonePauses(review, exposed);
  const shape = await unlessUnread(
    describeRef(refOf(object)),
    () => shapeOf(clientOf(client, exposed), object),
    (each) => unread.push(each),
  );
  const reading = await readSource(review, exposed);
  if (reading) noteGaps(review, object, reading);
  const aftermath = shape
    ? changesAfterResume(exposed, simulation.after(exposed), {
        shape,
        definitions,
        reading,
        lastApplied: lastAppliedOf(object),
      })
    : { changes: [], caughtUp: [], incoming: [] };
  const { changes, caughtUp, incoming } =
    shape && reading?.state === 'read'
      ? withSettlement(review, exposed, reading, shape, aftermath)
      : aftermath;
  const all = [...undone, ...changes].map((change) => Object.assign(change, context && { context }));
  // A reconciler that loses its pause, or its edited settings, passes that on to its own members.
  if (undone.length > 0 || (reconcilerTypeOf(refOf(object)) && changes.some(mayBeReverted)))
    await exposeMembers(review, object, context);
  return {
    object,
    shape,
    reading,
    changes: all,
    caughtUp,
    incoming,
    isOpened: review.opened.has(uidOf(object)),
  };
}

function unreadWarning(unread: Unread[]): string[] {
  const named = listOf([...new Set(unread.map(({ what }) => what))], UNREAD_NAMED);
  return unread
    .slice(0, 1)
    .map(({ message }) => `Could not look at ${named}, so changes there may be reverted unseen. ${message}`);
}

/** A Secret's value is hidden before it gets here, so that no guess at it can be checked against an ID. */
function risksOf({ changes, recreates, unread }: Omit<ResumePreview, 'risks'>): string[] {
  const risks = [
    ...changes
      .filter(isAtRisk)
      .map(({ ref, path, live, source, forecast }) => [
        describeRef(ref),
        path,
        live,
        source,
        forecast.verdict,
      ]),
    ...recreates.map(describeRef),
    ...unread,
  ];
  return risks.map(digestOf);
}

function releasedBy({ id, target, only = () => true, when = () => true }: ResumeStep): Dependent[] {
  const entry = recordedOn(target).get(id);
  return entry && when(entry) ? entry.for.filter(only) : [];
}

/** Plays these steps without writing, and forecasts the manual changes of every object that they expose. */
export async function reviewSteps(
  client: ClusterClient,
  resumes: PlannedResume[],
  { dryRuns = true, patienceMs = SOURCE_PATIENCE_MS, running }: Options = {},
): Promise<Reviewed> {
  const simulation = new ResumeSimulation();
  for (const { reconciled, steps } of resumes) for (const step of steps) simulation.play(reconciled, step);
  const effects = await pMap(
    dryRuns ? simulation.firstWrites : [],
    (step) =>
      foreseeEffect(clientOf(client, step), step.target, (now) =>
        planResume(now, step.id, step.definition, step),
      ),
    { concurrency },
  );

  const exposed = new Map(resumes.map(({ reconciled }) => [uidOf(reconciled.object), reconciled]));
  const asked = exposed.size;
  const review: Review = {
    client,
    simulation,
    exposed,
    opened: new Set(),
    recreates: [],
    unread: [],
    patienceMs,
    sources: new Map(),
    readings: new Map(),
    caveats: [],
    proposals: proposalsOf(resumes.flatMap(({ steps }) => steps).flatMap(releasedBy)),
    settlements: [],
  };
  for (const { definition, target, context } of simulation.ended) {
    const guardsMembers = !definition || (definition.kind === 'stop' && !definition.protectsNothing);
    if (guardsMembers) await exposeMembers(review, target, context);
  }
  if (running) await exposeMembers(review, running);
  await pMap([...exposed.values()], (each) => readSource(review, each), { concurrency });
  const findings: Examined[] = [];
  // Examining one object can add more to the map.
  for (const each of exposed.values()) findings.push(await examine(review, each));

  const { lifts, warnings } = simulation.outcome;
  const gaps = resumes.flatMap(({ reconciled }) => gapIn(reconciled.chain) ?? []);
  const sideEffects = effects.flat();
  const incoming = [...findings.flatMap((each) => each.incoming), ...newObjects(review)];
  const preview = {
    lifts,
    changes: findings.flatMap(({ changes }) => changes),
    recreates: review.recreates,
    ...(incoming.length > 0 && { incoming }),
    unread: [...new Set(review.unread.map(({ what }) => what))],
    caughtUp: findings.slice(0, asked).flatMap(({ caughtUp }) => caughtUp),
    ...(sideEffects.length > 0 && { sideEffects }),
    warnings: [
      ...new Set([
        ...gaps,
        ...warnings,
        ...unreadWarning(review.unread),
        ...review.caveats.slice(0, 1),
        ...sourceWarnings(review),
        ...unrenderableAmong(findings),
      ]),
    ],
  };
  const waiting = simulation.ended
    .flatMap(({ id, target }) => recordedOn(target).get(id) ?? [])
    .filter(waitsToLand);
  const builds = [...review.sources.values()].flatMap((reader) => reader.builds).map(({ next }) => next);
  const unread = [...gaps, ...unreadWarning(review.unread)];
  const landing = waiting.length > 0 && {
    landing: await landingOf(waiting, findings, builds, { ...preview, unread }),
  };
  return {
    preview: { ...preview, ...landing, risks: lifts.length > 0 || running ? risksOf(preview) : [] },
    settlements: review.settlements,
  };
}

export async function planResumeOf(
  client: ClusterClient,
  { ref, ...request }: Resume,
): Promise<PlannedResume> {
  const reconciled = await readReconciled(client, ref);
  return { reconciled, steps: resumeSteps(reconciled, request) };
}

/** Reviews several resumes as one: a reconciler that was paused for two objects runs again only after both. */
export async function reviewResume(
  client: ClusterClient,
  resumes: Resume[],
  options?: Options,
): Promise<ResumePreview> {
  const plans = await pMap(resumes, (each) => planResumeOf(client, each), { concurrency });
  return (await reviewSteps(client, plans, options)).preview;
}

export const previewResume = (client: ClusterClient, ref: ObjectRef, id?: string): Promise<ResumePreview> =>
  reviewResume(client, [{ ref, switch: id }]);

/** Looks at this object alone, and not at the others that its resume would expose. */
export async function findCaughtUp(
  client: ClusterClient,
  ref: ObjectRef,
): Promise<Pick<ResumePreview, 'caughtUp'>> {
  const { preview } = await reviewSteps(client, [
    { reconciled: await readReconciled(client, ref), steps: [] },
  ]);
  return { caughtUp: preview.caughtUp };
}
