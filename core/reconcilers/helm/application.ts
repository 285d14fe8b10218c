import type { Standing } from '#core/api/applications.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { labelOf, refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import type { ApplicationType, Contents } from '#core/reconcilers/application-type.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { scrub } from '#core/secrets/scrub.ts';
import { asApplied, secretValuesOf, storedObjects } from './recipe.ts';
import { newestRevisions, readRelease, type Release, type Revision, SECRET } from './storage.ts';

export const RELEASE = { apiVersion: 'helm.sh/v3', kind: 'Helm release' };

function asRelease(secret: JsonObject): JsonObject {
  const [name = '', version = '', status = ''] = ['name', 'version', 'status'].map((key) =>
    labelOf(secret, key),
  );
  const { namespace = '', name: storedIn } = refOf(secret);
  const metadata = { name, namespace, uid: uidOf(secret), resourceVersion: resourceVersionOf(secret) };
  return { ...RELEASE, metadata, status: { version, status, storedIn } };
}

function revisionOf(release: JsonObject): Revision {
  const [version, status = '', name = ''] = ['version', 'status', 'storedIn'].map((key) =>
    stringAt(release, 'status', key),
  );
  return { ref: { ...SECRET, namespace: refOf(release).namespace, name }, number: Number(version), status };
}

function standing(release: JsonObject): Standing {
  const [version, status] = ['version', 'status'].map((key) => stringAt(release, 'status', key));
  const revision = `revision ${version}`;
  if (status === 'deployed') return { state: 'healthy', revision };
  return status === 'failed'
    ? { state: 'failing', revision, message: `Revision ${version} failed.` }
    : { state: 'progressing', revision, message: `Revision ${version} is ${status}.` };
}

/** Helm stores the API server's refusal. That of a Secret can quote the live one, whose values are not known here. */
function failureOf(release: Release, objects: JsonObject[]): string | undefined {
  const { name, namespace, revision, failure } = release;
  if (!failure) return undefined;
  return /\bSecret\b/.test(failure)
    ? `Revision ${revision} failed, in words that may quote a Secret. To read them: helm history ${name} -n ${namespace}`
    : scrub(failure, secretValuesOf(release, objects, {}));
}

/** The newest revision, even a failed one: its objects are those that Helm last tried to write. */
export async function readReleaseContents(
  { name, namespace = 'default' }: Pick<ObjectRef, 'name' | 'namespace'>,
  lookup: Lookup,
  newest?: Revision,
): Promise<Contents> {
  const release = await readRelease(name, namespace, lookup, newest ?? 'newest');
  const objects = storedObjects(release);
  const applied = await Promise.all(objects.map((object) => asApplied(object, release, lookup)));
  const chart = ['name', 'version'].map((key) => stringAt(release.chart, 'metadata', key)).join(' ');
  const message = failureOf(release, objects);
  return { members: applied.map(refOf), standing: { source: `chart ${chart}`, ...(message && { message }) } };
}

export const releaseApplication: ApplicationType = {
  standing,
  list: async (where, lookup) => (await newestRevisions(where, lookup)).map(asRelease),
  readContents: (release, lookup) => readReleaseContents(refOf(release), lookup, revisionOf(release)),
};
