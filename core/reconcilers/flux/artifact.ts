import type { ObjectRef } from '#core/api/common.ts';
import type { Failure } from '#core/api/failure.ts';
import { dig, type Json, type JsonObject, listAt, objectAt, stringAt } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { type Files, isInFolder } from '#core/source/files.ts';
import { fromRoot } from '#core/source/paths.ts';
import type { GitSource, Inputs } from '#core/source/recipe.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import { assemble, type Copy, originOf } from './copies.ts';
import { withoutIgnored } from './source-ignore.ts';

const SOURCES = 'source.toolkit.fluxcd.io/v1';
const GENERATOR = { apiVersion: 'source.extensions.fluxcd.io/v1beta1', kind: 'ArtifactGenerator' };
const MAX_DEPTH = 5;

/** The files that one of Flux's sources hands on. */
export interface Artifact {
  repositories: GitSource[];
  /** The settings that shape it. */
  version: Json;
  files(inputs: Inputs): Promise<Files>;
  /** Where a folder of the artifact is in the first repository. */
  locate(folder: string): string | undefined;
}

/** What a Kustomization last applied of a source: the source's revision, and that of the repository behind it. */
interface Applied {
  revision?: string;
  origin?: string;
}

interface Reading {
  lookup: Lookup;
  /** Absent where it is the source's present artifact. */
  applied?: Applied;
  depth: number;
}

/** From "main@sha1:…", or the older "main/…". */
export const commitOf = (revision = ''): string | undefined =>
  /(?:^|[:/])([\da-f]{40}|[\da-f]{64})$/.exec(revision)?.[1];

const revisionOf = (source: JsonObject): string | undefined =>
  stringAt(source, 'status', 'artifact', 'revision');

const cannotRead = (reason: string): Failure =>
  new Unrenderable(
    'invalid',
    `${reason} To see what Flux would change, run \`flux diff kustomization\` on a copy of the files.`,
  );

export function sourceNamed(named: Json | undefined, by: JsonObject): ObjectRef {
  return {
    apiVersion: SOURCES,
    kind: stringAt(named, 'kind') ?? 'GitRepository',
    namespace: stringAt(named, 'namespace') || refOf(by).namespace,
    name: stringAt(named, 'name') ?? '',
  };
}

/** A commit comes before a name, a range of versions, a tag and a branch. */
function followedRef(source: JsonObject): string | undefined {
  const field = (key: string): string | undefined => stringAt(source, 'spec', 'ref', key) || undefined;
  const newestInRange = field('semver') && revisionOf(source)?.replace(/@[^@]*$/, '');
  return field('commit') ?? field('name') ?? newestInRange ?? field('tag') ?? field('branch') ?? 'master';
}

/** Of a further source the cluster keeps only the present revision. It was applied if the artifact around it was. */
function within(source: JsonObject, { lookup, applied, depth }: Reading, revision?: string): Reading {
  const isPresent = !applied || (applied.revision !== undefined && applied.revision === revisionOf(source));
  return { lookup, depth: depth + 1, applied: isPresent && !revision ? undefined : { revision } };
}

function joined(parts: { copy: Copy; artifact: Artifact }[], main: Artifact): Artifact {
  return {
    repositories: [
      ...new Set(
        [main, ...parts.map(({ artifact }) => artifact)].flatMap(({ repositories }) => repositories),
      ),
    ],
    version: parts.map(({ copy, artifact }) => [JSON.stringify(copy), artifact.version]),
    files: async (inputs) =>
      assemble(
        await Promise.all(
          parts.map(async ({ copy, artifact }) => ({ copy, files: await artifact.files(inputs) })),
        ),
      ),
    locate(folder) {
      const origins = parts.map(({ copy, artifact }) =>
        artifact === main ? originOf(copy, folder) : undefined,
      );
      const origin = origins.findLast((path) => path !== undefined);
      return origin === undefined ? undefined : main.locate(origin);
    },
  };
}

/** A repository lists no file of a submodule, so a folder that has one would seem to hold less than Flux finds there. */
function refusingSubmodules(files: Files): Files {
  return {
    read: (path) => files.read(path),
    async list(folder) {
      const declared = new TextDecoder()
        .decode(await files.read('.gitmodules'))
        .matchAll(/^\s*path\s*=(.*)/gm);
      const inside = [...declared]
        .map(([, path = '']) => path.trim())
        .find((path) => isInFolder(path, folder));
      if (inside) throw cannotRead(`${inside} is a submodule, which Kadastre does not read.`);
      return files.list(folder);
    },
  };
}

async function fromGit(source: JsonObject, reading: Reading): Promise<Artifact> {
  const next = commitOf(revisionOf(source));
  const applied = reading.applied ? commitOf(reading.applied.revision) : next;
  const repository = { url: stringAt(source, 'spec', 'url') ?? '', ref: followedRef(source), applied, next };
  const ignored = stringAt(source, 'spec', 'ignore');
  const recurses = dig(source, 'spec', 'recurseSubmodules') === true;
  const whole: Artifact = {
    repositories: [repository],
    version: [ignored ?? null, recurses],
    async files(inputs) {
      const files = inputs.filesOf(repository);
      return withoutIgnored(recurses ? refusingSubmodules(files) : files, ignored);
    },
    locate: (folder) => folder,
  };

  const contentsOf = (folder: string | undefined, to = folder ?? ''): Copy => ({
    from: [fromRoot(folder), '**'].filter(Boolean).join('/'),
    to,
  });
  const sparse = listAt(source, 'spec', 'sparseCheckout').filter((folder) => typeof folder === 'string');
  const included = await Promise.all(
    listAt(source, 'spec', 'include').map(async (entry) => {
      const ref = sourceNamed(dig(entry, 'repository'), source);
      const copy = contentsOf(stringAt(entry, 'fromPath'), stringAt(entry, 'toPath') || ref.name);
      return { copy, artifact: await read(ref, within(source, reading)) };
    }),
  );
  if (sparse.length === 0 && included.length === 0) return whole;
  const own = (sparse.length > 0 ? sparse : ['']).map((folder) => ({
    copy: contentsOf(folder),
    artifact: whole,
  }));
  return joined([...own, ...included], whole);
}

function copyOf(rule: Json): Copy & { alias: string } {
  const [, alias = '', from = ''] = /^@([^/]*)\/(.*)$/s.exec(stringAt(rule, 'from') ?? '') ?? [];
  const strategy = stringAt(rule, 'strategy');
  if (strategy === 'Extract')
    throw cannotRead(`An ArtifactGenerator unpacks ${from}, and Kadastre opens no archives.`);
  const to = (stringAt(rule, 'to') ?? '').replace(/^@artifact\//, '');
  const exclude = listAt(rule, 'exclude').filter((pattern) => typeof pattern === 'string');
  return { alias, from, to, exclude, merges: strategy === 'Merge' };
}

async function fromGenerator(external: JsonObject, reading: Reading): Promise<Artifact> {
  const own = refOf(external);
  const maker = objectAt(external, 'spec', 'sourceRef');
  if (maker.kind !== GENERATOR.kind)
    throw cannotRead(
      `${nameOf(own)} is not made by an ArtifactGenerator, so Kadastre cannot follow it to Git.`,
    );
  const generator = await reading.lookup.get({ ...sourceNamed(maker, external), ...GENERATOR });
  const output = listAt(generator, 'spec', 'artifacts').find((entry) => stringAt(entry, 'name') === own.name);
  const copies = listAt(output, 'copy').map(copyOf);

  const originAlias = stringAt(output, 'originRevision')?.slice(1);
  const artifacts = new Map<string, Artifact>();
  for (const alias of new Set(copies.map((copy) => copy.alias))) {
    const named = listAt(generator, 'spec', 'sources').find((entry) => stringAt(entry, 'alias') === alias);
    const revision = alias === originAlias ? reading.applied?.origin : undefined;
    if (named)
      artifacts.set(alias, await read(sourceNamed(named, generator), within(external, reading, revision)));
  }
  const parts = copies.flatMap((copy) => {
    const artifact = artifacts.get(copy.alias);
    return artifact ? [{ copy, artifact }] : [];
  });
  const main = artifacts.get(originAlias ?? '') ?? parts[0]?.artifact;
  if (!main || parts.length < copies.length)
    throw cannotRead(
      `${nameOf(refOf(generator))} does not spell out where the files of ${own.name} come from.`,
    );
  return joined(parts, main);
}

async function read(ref: ObjectRef, reading: Reading): Promise<Artifact> {
  if (reading.depth > MAX_DEPTH)
    throw cannotRead(
      `${nameOf(ref)} is made from itself, or from a chain of more than ${MAX_DEPTH} sources.`,
    );
  if (ref.kind === 'GitRepository') return fromGit(await reading.lookup.get(ref), reading);
  if (ref.kind === 'ExternalArtifact') return fromGenerator(await reading.lookup.get(ref), reading);
  throw cannotRead(`The files come from ${nameOf(ref)}, and Kadastre reads only Git.`);
}

export function readArtifact(kustomization: JsonObject, lookup: Lookup): Promise<Artifact> {
  const applied = {
    revision: stringAt(kustomization, 'status', 'lastAppliedRevision'),
    origin: stringAt(kustomization, 'status', 'lastAppliedOriginRevision'),
  };
  return read(sourceNamed(dig(kustomization, 'spec', 'sourceRef'), kustomization), {
    lookup,
    applied,
    depth: 0,
  });
}
