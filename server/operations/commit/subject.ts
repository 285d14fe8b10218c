import type { CommitTarget, Proposal } from '#core/api/commit.ts';
import type { ObjectChange } from '#core/api/edit.ts';
import { Failure } from '#core/api/failure.ts';
import type { Pause } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import { type Offer, proposedOffer, standingOffer, withChoice } from '#core/commit/offer.ts';
import { asStored, renderedAs } from '#core/drift/rendered.ts';
import { targetOf } from '#core/edit/draft-target.ts';
import { mergePartial } from '#core/edit/partial.ts';
import { pathId, shortPath } from '#core/fields/path.ts';
import { manualChangesOf } from '#core/forecast/manual-changes.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { recordedOn } from '#core/pause/record.ts';
import type { ReconciledObject } from '#core/pause/switches.ts';
import { viewOf } from '#core/pause/view.ts';
import { claimsNow } from '#core/reconcilers/claims.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import { readYaml } from '#core/yaml/read.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { prepareAction } from '#server/operations/objects/actions.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { type Build, buildOf } from '#server/operations/source/build.ts';
import { driftFrom } from '#server/operations/source/compare.ts';
import { findSource } from '#server/operations/source/find.ts';
import { nextApplyOf } from '#server/operations/source/next-apply.ts';

/** One object of a commit. */
export interface Subject extends Offer {
  target: CommitTarget;
  /** Its source, as the branch is now. Objects of one reconciler share it. */
  build: Build;
  shape: Shape;
  /** Ours, if it holds this object's changes. A proposed edit has none. */
  pause?: Pause;
  warnings: string[];
}

/** One that was made for the object, or for all of the reconciler that applies it. */
export function ownPauseOf({ object, chain, definitions }: ReconciledObject): Pause | undefined {
  return viewOf(object, chain, definitions)
    .switches.flatMap(({ kind, pause }) =>
      pause && (pause.forThisObject || kind === 'protect') ? [pause] : [],
    )
    .find(({ by, state }) => by !== undefined && state !== 'undone');
}

const absent = ({ source }: Build, object: JsonObject): Failure =>
  new Failure(
    'invalid',
    `The source of ${nameOf(source.parent.ref)} does not have ${describeRef(refOf(object))}. Kadastre commits changes, not new objects.`,
  );

/** A pause on the object itself lets its reconciler go on to newer revisions without it. */
async function isLeftBehind(live: JsonObject, { checkouts }: Build): Promise<boolean> {
  const paused = [...recordedOn(live).values()].map(({ since }) => Date.parse(since));
  if (paused.length === 0) return false;
  const times = await Promise.all(checkouts.map(({ repository, commit }) => repository.timeOf(commit)));
  return Math.max(...times) > Math.min(...paused);
}

type Read = Offer & Pick<Subject, 'shape' | 'warnings'>;

async function readStanding(reconciled: ReconciledObject, build: Build): Promise<Read> {
  const applied = await buildOf(build.source, 'applied');
  const [apply, earlier] = await Promise.all([
    nextApplyOf(build, reconciled.object),
    applied.objects === build.objects ? undefined : nextApplyOf(applied, reconciled.object),
  ]);
  if (!apply) throw absent(build, reconciled.object);
  const { live, shape, caveat } = apply;
  const drift = driftFrom(build, apply);
  const appliedDrift = earlier ? driftFrom(applied, earlier) : drift;
  const offer = standingOffer(apply, {
    drift,
    appliedDrift,
    standing: manualChangesOf({ ...reconciled, object: live }, shape).changes,
    claims: claimsNow(live, build.source.parent),
    isLeftBehind: await isLeftBehind(live, applied),
  });
  const contested = offer.changes
    .filter(({ id, before }) =>
      appliedDrift.some(({ path, source }) => pathId(path) === id && !equal(source, before)),
    )
    .map(
      ({ path }) =>
        `A newer commit also changes ${shortPath(path)} of ${nameOf(refOf(live))}. Yours would replace its value.`,
    );
  return { ...offer, shape, warnings: [...(caveat ? [caveat] : []), ...contested] };
}

/** Only reads the cluster, not even with a dry run, so that it takes no right to write. */
async function readProposed(live: JsonObject, build: Build, proposal: Proposal): Promise<Read> {
  const rendered = renderedAs(build.objects, live);
  if (!rendered) throw absent(build, live);
  const { apiVersion } = refOf(rendered);
  if (apiVersion !== live.apiVersion)
    throw new Failure('invalid', `The source has this object as ${apiVersion}. Edit it at that version.`);
  const shape = await shapeOf(build.source.client, live);
  const opened = maskSecret(manifestOf(live));
  const changed = async (change: ObjectChange): Promise<JsonObject> =>
    'merge' in change
      ? mergePartial(opened, change.merge, shape)
      : (await prepareAction(build.source.client, refOf(live), change)).perform(opened);
  const texts =
    'draft' in proposal
      ? { base: readYaml(proposal.base), draft: readYaml(proposal.draft) }
      : { base: opened, draft: await changed(proposal) };
  const comparison = { live, source: asStored(rendered, live), shape };
  const offer = proposedOffer(comparison, targetOf(texts, live, shape), build.source.recipe.secretValues);
  return { ...offer, shape, warnings: [] };
}

/** Reads objects for one commit, with each reconciler's branch looked up once. */
export function subjectReader(client: ClusterClient): (target: CommitTarget) => Promise<Subject> {
  const lookup = remembering(lookupIn(client));
  const builds = new Map<string, Promise<Build>>();
  return async (target) => {
    const reconciled = await readReconciled(client, target.ref);
    const parents = reconciled.chain.filter(({ depth }) => depth === 1);
    const source = await findSource(client, parents, lookup);
    if (!source) {
      const subject = describeRef(target.ref);
      throw new Failure(
        'invalid',
        `Nothing applies ${subject} from Git or a chart, so there is nowhere to commit to.`,
      );
    }
    const id = `${source.parent.context} ${describeRef(source.parent.ref)}`;
    const building = builds.get(id) ?? buildOf(source, 'newest');
    builds.set(id, building);
    const build = await building;
    const read = target.proposal
      ? await readProposed(reconciled.object, build, target.proposal)
      : { ...(await readStanding(reconciled, build)), pause: ownPauseOf(reconciled) };
    return { ...read, ...withChoice(read, target), target, build };
  };
}
