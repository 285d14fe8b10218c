import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { dig, equal, type JsonObject, numberAt, objectAt, stringAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { kustomizationRecipe } from '#core/reconcilers/flux/kustomization-recipe.ts';
import { openClone } from '#server/git/clone.ts';
import type { Repository } from '#server/git/repository.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { realPrograms } from '#server/render/programs.ts';
import { type Runtime, runController } from '../controller.ts';
import { messageOf } from '../log.ts';
import { mergePatch, timestamp } from '../writes.ts';
import { SOURCE_GROUP } from './names.ts';
import { intervalOf, passStatus } from './passes.ts';
import { findObject } from './repository.ts';
import { type Source, sourceNameOf } from './source.ts';

/** A repository on this machine, and the URL by which the cluster knows it. */
export interface LocalRepository {
  url: string;
  clone: string;
}

const GIT_REPOSITORY = { apiVersion: `${SOURCE_GROUP}/v1`, kind: 'GitRepository' };
const APPLIED_FIRST = new Set(['CustomResourceDefinition', 'Namespace']);

/**
 * Stands in for Flux's source-controller, for the GitRepositories that have this URL. It fetches nothing, and no
 * text in the cluster can lead it to another folder. Its artifacts are built with the real Kustomize.
 */
export function runGitSource(runtime: Runtime, { url, clone }: LocalRepository, namespace?: string): Source {
  const { client, signal } = runtime;
  const repository = openClone(clone, url);
  const objects = { ...GIT_REPOSITORY, namespace };
  const programs = realPrograms({ signal });
  const builds = new LRUCache<string, JsonObject[]>({ max: 20 });

  runController(runtime, objects, async (source, deleted) => {
    if (deleted || stringAt(source, 'spec', 'url') !== url || dig(source, 'spec', 'suspend') === true)
      return undefined;
    const status = await statusOf(source, repository);
    if (Object.entries(status).some(([key, value]) => !equal(value, dig(source, 'status', key) ?? null)))
      await mergePatch(client, source, { status }, { manager: 'source-controller', subresource: 'status' });
    return intervalOf(source);
  });

  async function build(kustomization: JsonObject, commit: string): Promise<JsonObject[]> {
    const recipe = await kustomizationRecipe(kustomization, lookupIn(client));
    const generation = numberAt(kustomization, 'metadata', 'generation');
    const key = [uidOf(kustomization), generation, commit, recipe.version].join();
    const inputs = { reconciler: kustomization, filesOf: () => repository.filesAt(commit), programs };
    const built = builds.get(key) ?? (await recipe.render(inputs));
    builds.set(key, built);
    const rank = (object: JsonObject): number => Number(!APPLIED_FIRST.has(refOf(object).kind));
    return built.toSorted((a, b) => rank(a) - rank(b));
  }

  return {
    objects,
    async artifactOf(kustomization) {
      const name = sourceNameOf(kustomization);
      if (!name || stringAt(kustomization, 'spec', 'sourceRef', 'kind') !== GIT_REPOSITORY.kind)
        return undefined;
      const source = await findObject(client, { ...GIT_REPOSITORY, ...name });
      const revision = stringAt(source, 'status', 'artifact', 'revision');
      if (!revision || stringAt(source, 'spec', 'url') !== url) return undefined;
      return { revision, build: () => build(kustomization, revision.replace(/^.*:/, '')) };
    },
  };
}

/** A source that cannot be read keeps its last artifact, as in Flux. */
async function statusOf(source: JsonObject, repository: Repository): Promise<JsonObject> {
  const [commit, name, tag, branch] = ['commit', 'name', 'tag', 'branch'].map((key) =>
    stringAt(source, 'spec', 'ref', key),
  );
  try {
    const label = commit ? branch : (name ?? tag ?? branch ?? 'master');
    const id = await repository.resolve(commit ?? label);
    const revision = label ? `${label}@sha1:${id}` : `sha1:${id}`;
    const stored = objectAt(source, 'status', 'artifact');
    return {
      ...passStatus(source, true, 'Succeeded', `Stored artifact for revision '${revision}'.`),
      artifact: stored.revision === revision ? stored : describeArtifact(source, revision, id),
    };
  } catch (error) {
    return passStatus(source, false, 'GitOperationFailed', messageOf(error));
  }
}

/** No archive is made, but Flux's own definition requires all of these fields. */
function describeArtifact(source: JsonObject, revision: string, commit: string): JsonObject {
  const { namespace, name } = refOf(source);
  const path = `gitrepository/${namespace}/${name}/${commit}.tar.gz`;
  const digest = `sha256:${createHash('sha256').update(commit).digest('hex')}`;
  return { revision, digest, path, url: `http://stand-in.invalid/${path}`, lastUpdateTime: timestamp() };
}
