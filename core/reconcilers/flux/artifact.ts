import { Failure } from '#core/api/failure.ts';
import { type Json, type JsonObject, objectAt, stringAt } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import type { Files } from '#core/source/files.ts';
import type { GitSource, Inputs } from '#core/source/recipe.ts';

/** The files that Flux hands to a Kustomization. */
export interface Artifact {
  repositories: GitSource[];
  version: Json;
  files(inputs: Inputs): Files;
  /** Where a folder of the artifact is in the first repository. */
  locate(folder: string): string | undefined;
}

/** From "main@sha1:…", or the older "main/…". */
const commitOf = (revision = ''): string | undefined =>
  /(?:^|[:/])([\da-f]{40}|[\da-f]{64})$/.exec(revision)?.[1];

export async function readArtifact(kustomization: JsonObject, lookup: Lookup): Promise<Artifact> {
  const named = objectAt(kustomization, 'spec', 'sourceRef');
  const ref = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: stringAt(named, 'kind') ?? '',
    namespace: stringAt(named, 'namespace') ?? refOf(kustomization).namespace,
    name: stringAt(named, 'name') ?? '',
  };
  if (ref.kind !== 'GitRepository')
    throw new Failure('invalid', `${nameOf(ref)} is not in Git, and Kadastre reads only Git.`);
  const source = await lookup.get(ref);
  const repository = {
    url: stringAt(source, 'spec', 'url') ?? '',
    ref: stringAt(source, 'spec', 'ref', 'tag') ?? stringAt(source, 'spec', 'ref', 'branch'),
    applied: commitOf(stringAt(kustomization, 'status', 'lastAppliedRevision')),
    next: commitOf(stringAt(source, 'status', 'artifact', 'revision')),
  };
  return {
    repositories: [repository],
    version: null,
    files: (inputs) => inputs.filesOf(repository),
    locate: (folder) => folder,
  };
}
