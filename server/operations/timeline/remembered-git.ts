import { isFailure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import type { Lookup, Parent } from '#core/reconcilers/parent.ts';
import { commitLink } from '#core/source/forge.ts';
import { KUSTOMIZATION_NAMES } from '#core/source/kustomization.ts';
import { resolvePath } from '#core/source/paths.ts';
import { isInGit } from '#core/source/recipe.ts';
import { renderedChange } from '#core/timeline/remembered/changes.ts';
import type { Recollection } from '#core/timeline/remembered/recollection.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import type { LoggedCommit } from '#server/git/repository.ts';
import { type Build, buildOf } from '#server/operations/source/build.ts';
import {
  findSource,
  notConnected,
  type ReconcilerSource,
  unconnected,
} from '#server/operations/source/find.ts';
import { traceFields } from '#server/operations/source/origins.ts';
import { createWorkCache } from '#server/operations/source/work.ts';
import { within } from '#server/within.ts';

/** Each takes up to two builds. */
const MOST_COMMITS = 10;
/** A write later than this after a commit is not put down to it. */
const APPLIED_WITHIN_MS = 3_600_000;
/** For how long a log is kept whose commit the cluster does not name. */
const BRANCH_MS = 30_000;

const logs = createWorkCache<Recollection[]>(8 * 2 ** 20, (found) => stringifyJson(found).length);

/** Nothing for a commit that cannot be built, as one from before the folder was made. */
async function objectsAt({ source }: Build, commit: string): Promise<JsonObject[] | undefined> {
  const repositories = source.recipe.repositories.map((each, index) =>
    index === 0 ? { ...each, applied: commit } : each,
  );
  try {
    return (await buildOf({ ...source, recipe: { ...source.recipe, repositories } }, 'applied')).objects;
  } catch (error) {
    if (!isFailure(error, 'invalid', 'not-found')) throw error;
    return undefined;
  }
}

/** The last commits to the files that set the object's fields, each built and compared with its parent. */
async function readLog(source: ReconcilerSource, live: JsonObject): Promise<Recollection[]> {
  const [build, shape] = await Promise.all([buildOf(source, 'applied'), shapeOf(source.client, live)]);
  const [checkout] = build.checkouts;
  if (!checkout) return [];
  const { fields } = await traceFields(build, live, shape, 'applied');
  const files = fields.flatMap(({ at }) => (at?.checkout === checkout ? at.file : []));
  // The folder's own settings can change the object without holding any of its values, as by dropping a patch.
  const settings = KUSTOMIZATION_NAMES.map((name) => resolvePath(source.recipe.path ?? '', name));
  const paths = files.length > 0 ? [...new Set([...files, ...settings])] : [source.recipe.path ?? ''];

  async function recollect({ id, parent, author, subject, time }: LoggedCommit): Promise<Recollection[]> {
    const after = await objectsAt(build, id);
    const before = parent ? await objectsAt(build, parent) : undefined;
    const change =
      after &&
      before &&
      renderedChange(live, { before, after, secretValues: source.recipe.secretValues }, shape);
    if (after && before && !change) return [];
    const uid = uidOf(live);
    const unknown =
      'It touched the files of this object. What it changed is not known, as there is no build from both before and after it.';
    return [
      {
        by: source.parent.type.manager,
        latest: Date.parse(time) + APPLIED_WITHIN_MS,
        entry: {
          id: `git/${uid}/${id}`,
          object: refOf(live),
          uid,
          time,
          origin: 'git',
          commit: { id, subject, url: checkout && commitLink(checkout.named.url, id) },
          user: author,
          ...(change || { event: 'note', note: unknown, changes: [] }),
        },
      },
    ];
  }

  // One at a time, so that the builds that someone waits for get their turn.
  const found: Recollection[] = [];
  for (const commit of await checkout.repository.log(checkout.commit, paths, MOST_COMMITS))
    found.push(...(await recollect(commit)));
  return found;
}

/**
 * What Git's log tells of an object. Fails if its repository is not connected.
 * If that takes longer than `patienceMs`, the reading goes on, for a later call to find.
 */
export async function rememberedByGit(
  client: ClusterClient,
  live: JsonObject,
  parents: Parent[],
  lookup: Lookup,
  patienceMs?: number,
): Promise<Recollection[] | 'pending'> {
  const readable = parents.filter(({ object, type }) => object && type.reads);
  const source =
    client.repositories &&
    (await findSource(client, readable, lookup).catch((error: unknown) => {
      // Its source is no Git that Kadastre can build, which the object's page says already.
      if (!isFailure(error, 'invalid')) throw error;
    }));
  const [first] = source?.recipe.repositories ?? [];
  if (!source || !first) return [];
  const lacking = await unconnected(source);
  if (lacking.length > 0) {
    if (isInGit(source.recipe)) throw notConnected(client, lacking);
    return [];
  }
  const work = {
    client,
    key: stringifyJson([uidOf(live), source.recipe.path, source.recipe.version, first.url, first.applied]),
    run: () => readLog(source, live),
    maxAgeMs: first.applied ? undefined : BRANCH_MS,
  };
  if (patienceMs === undefined) return logs.get(work);
  return logs.ifDone(work) ?? (await within(patienceMs, logs.get(work))) ?? 'pending';
}
