import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type {
  Drift,
  ObjectSource,
  SourceField,
  SourceFile,
  SourcePlace,
  SourceStatus,
} from '#core/api/source.ts';
import { putBackOf } from '#core/drift/put-back.ts';
import { shownFile } from '#core/drift/shown-file.ts';
import { locate, stepsOf } from '#core/fields/locate.ts';
import { isWithin } from '#core/fields/path.ts';
import { toPointer, valueAtSteps } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, nameOf, refOf, resourceVersionOf } from '#core/object/identity.ts';
import { parentsOf } from '#core/reconcilers/chain.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { forgeLink } from '#core/source/forge.ts';
import { isInGit } from '#core/source/recipe.ts';
import { repositoryKey, withoutCredentials } from '#core/source/url.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { type Build, buildOf, nameOfSource } from '#server/operations/source/build.ts';
import { driftFrom } from '#server/operations/source/compare.ts';
import {
  findSource,
  notConnected,
  type ReconcilerSource,
  sourceOfReconciler,
  unconnected,
} from '#server/operations/source/find.ts';
import { type NextApply, nextApplyOf } from '#server/operations/source/next-apply.ts';
import { type Place, type SetField, traceFields } from '#server/operations/source/origins.ts';
import { Race, untilUnraced } from '#server/operations/write/races.ts';

const BLAMES_AT_ONCE = 4;
const LARGEST_FILE = 4 * 2 ** 20;

async function sourceOf(client: ClusterClient, live: JsonObject): Promise<ReconcilerSource | undefined> {
  const lookup = lookupIn(client);
  return findSource(client, await parentsOf(live, lookup), lookup);
}

/** A release is read from the cluster, but a fix to it goes into the repository that declares its reconciler. */
async function unconnectedAbove(source: ReconcilerSource): Promise<string[] | undefined> {
  const { client, parent, recipe } = source;
  if (!client.repositories || parent.type.objectless || recipe.repositories.length > 0) return undefined;
  try {
    const above = await sourceOfReconciler(source);
    const urls = above && isInGit(above.recipe) ? await unconnected(above) : [];
    return urls.length > 0 ? urls.map(withoutCredentials) : undefined;
  } catch (error) {
    // The release is readable all the same, and a commit says why it gets no further.
    if (!isFailure(error)) throw error;
    return undefined;
  }
}

export async function readSourceStatus(client: ClusterClient, ref: ObjectRef): Promise<SourceStatus> {
  const live = await getObject(client, ref);
  try {
    const found = await sourceOf(client, live);
    if (!found) return { state: 'none' };
    const [source, urls] = [nameOfSource(found), await unconnected(found)];
    const valuesOnly = found.parent.type.objectless;
    if (urls.length === 0)
      return { state: 'readable', source, valuesOnly, connect: await unconnectedAbove(found) };
    const charts = urls.filter((url) =>
      found.recipe.repositories.some((each) => each.chart && each.url === url),
    );
    return client.repositories
      ? {
          state: 'not-connected',
          source,
          connect: urls.map(withoutCredentials),
          charts: charts.length > 0 ? charts.map(withoutCredentials) : undefined,
        }
      : { state: 'unreadable', source, message: notConnected(client, urls).message };
  } catch (error) {
    if (!isFailure(error) || error.code === 'credentials') throw error;
    return { state: 'unreadable', message: error.message };
  }
}

async function appliedBuildOf(client: ClusterClient, live: JsonObject): Promise<Build> {
  const source = await sourceOf(client, live);
  if (source) return buildOf(source, 'applied');
  const subject = describeRef(refOf(live));
  throw new Failure(
    'invalid',
    `${subject} has no source that Kadastre can read: nothing applies it from Git or a chart.`,
  );
}

/** The object is read again after the build, which takes a while, and is the one that the dry run started from. */
function compare(build: Build, ref: ObjectRef): Promise<{ live: JsonObject; apply?: NextApply }> {
  return untilUnraced(async () => {
    const live = await getObject(build.source.client, ref);
    const apply = await nextApplyOf(build, live);
    if (apply && !apply.caveat && resourceVersionOf(apply.outcome) !== resourceVersionOf(apply.live))
      throw new Race();
    return { live, apply };
  });
}

/** Gives each field its commit. One that the live object lacks has no line there, and shows only as drift. */
async function describeFields(
  build: Build,
  { live, shape }: NextApply,
  fields: SetField[],
  drift: Drift[],
): Promise<Pick<ObjectSource, 'fields' | 'drift' | 'commits' | 'warnings'>> {
  const commits: ObjectSource['commits'] = {};
  const warnings = new Set<string>();
  const own = nameOfSource(build.source).repository;

  async function describePlace({ at, valuesKey, reconciler }: Place): Promise<SourcePlace> {
    if (!at) return { valuesKey, reconciler };
    const { checkout, file, line } = at;
    const url = withoutCredentials(checkout.named.url);
    const place = { repository: url === own ? undefined : url, file, line, valuesKey };
    try {
      const last = (await checkout.repository.blame(checkout.commit, file))[line - 1];
      if (last) commits[last.id] = { author: last.author, time: last.time, subject: last.subject };
      return { ...place, commit: last?.id };
    } catch (error) {
      if (!isFailure(error)) throw error;
      warnings.add(`The history of ${file} was not read. ${error.message}`);
      return place;
    }
  }

  const present = fields.filter(
    ({ path, inside }) => valueAtSteps(locate(live, shape, path)?.value, inside) !== undefined,
  );
  const described = await pMap(
    present,
    async (field): Promise<SourceField> => ({
      pointer: toPointer([...stepsOf(live, shape, field.path), ...field.inside]),
      path: field.path,
      ...(await describePlace(field)),
    }),
    { concurrency: BLAMES_AT_ONCE },
  );
  const placed = fields.filter(({ at, valuesKey, reconciler }) => at ?? valuesKey ?? reconciler);
  const withPlace = async (each: Drift): Promise<Drift> => {
    const field =
      each.source === undefined ? undefined : placed.find(({ path }) => isWithin(path, each.path));
    return { ...each, setBy: field && (await describePlace(field)) };
  };
  return {
    fields: described,
    drift: await pMap(drift, withPlace, { concurrency: BLAMES_AT_ONCE }),
    commits,
    warnings: [...warnings],
  };
}

export async function readSource(client: ClusterClient, ref: ObjectRef): Promise<ObjectSource> {
  const first = await getObject(client, ref);
  const build = await appliedBuildOf(client, first);
  const traced = await traceFields(build, first, await shapeOf(client, first), 'applied');
  const { live, apply } = await compare(build, refOf(first));
  const known = {
    source: nameOfSource(build.source, build.checkouts[0]?.commit),
    resourceVersion: resourceVersionOf(live),
  };
  if (!apply) {
    const warning = `The source of ${nameOf(build.source.parent.ref)} does not have this object, so nothing was compared.`;
    return { ...known, fields: [], drift: [], absent: true, commits: {}, warnings: [warning] };
  }
  const { fields, drift, commits, warnings } = await describeFields(
    build,
    apply,
    traced.fields,
    driftFrom(build, apply),
  );
  const { apiVersion } = refOf(apply.live);
  const isConverted = apiVersion !== refOf(live).apiVersion;
  return {
    ...known,
    fields,
    // A merge is made at the version that was asked for.
    drift: isConverted ? drift.map((each) => ({ ...each, putBack: undefined })) : drift,
    putBack: isConverted ? undefined : putBackOf(apply)(drift),
    estimated: apply.caveat ? true : undefined,
    commits,
    warnings: [
      ...(apply.caveat ? [apply.caveat] : []),
      ...(isConverted
        ? [`The source has this object as ${apiVersion}, and fields are named as in that version.`]
        : []),
      ...(build.source.recipe.warnings ?? []),
      ...traced.warnings,
      ...warnings,
    ],
  };
}

/** Only a file that sets one of the object's fields: the right to read one object opens no more of a repository. */
export async function readSourceFile(
  client: ClusterClient,
  { file, repository, ...ref }: ObjectRef & { file: string; repository?: string },
): Promise<SourceFile> {
  const live = await getObject(client, ref);
  const own = await appliedBuildOf(client, live);
  const { fields } = await traceFields(own, live, await shapeOf(client, live), 'applied');
  const places = fields.flatMap(({ at }) => (at?.file === file ? [at] : []));
  const wanted = repository ?? own.checkouts[0]?.named.url;
  const place = places.find(
    ({ checkout }) => wanted === undefined || repositoryKey(checkout.named.url) === repositoryKey(wanted),
  );
  const bytes = await place?.checkout.repository.filesAt(place.checkout.commit).read(file);
  if (!place || !bytes) throw new Failure('not-found', `${file} sets no field of ${describeRef(ref)}.`);
  if (bytes.length > LARGEST_FILE)
    throw new Failure(
      'too-large',
      `${file} is larger than ${LARGEST_FILE / 2 ** 20} MiB. Open it in your clone.`,
    );
  const builds = [own, place.build];
  const text = shownFile(new TextDecoder().decode(bytes), {
    object: live,
    secrets: builds.flatMap(({ objects }) => objects.filter(isSecret)),
    values: builds.flatMap(({ source }) => source.recipe.secretValues ?? []),
  });
  const { named, commit } = place.checkout;
  return { text, url: named.chart ? undefined : forgeLink(named.url, commit, file) };
}
