import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, relative } from 'node:path';
import { Failure } from '#core/api/failure.ts';
import { type Files, isInFolder } from '#core/source/files.ts';
import { realPrograms } from '#server/render/programs.ts';
import { binary, hasProgram } from './binaries.ts';

/** Files from a map of paths to texts. `reads` lists those that were read. */
export function filesFrom(contents: Record<string, string | Uint8Array>): Files & { reads: string[] } {
  const reads = [];
  return {
    reads,
    list: async (folder) => Object.keys(contents).filter((path) => isInFolder(path, folder)),
    async read(path) {
      if (!Object.hasOwn(contents, path)) return undefined;
      reads.push(path);
      return Buffer.from(contents[path]);
    },
  };
}

export function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return filesFrom(Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)])));
}

// The product finds its programs on PATH.
const pinned = (['kustomize', 'helm', 'kubectl'] as const)
  .filter(hasProgram)
  .map((name) => dirname(binary(name)));
process.env.PATH = [...new Set([...pinned, ...process.env.PATH.split(delimiter)])].join(delimiter);

export const programs = realPrograms();

/** A stand-in for a cluster that holds these objects. */
export function lookupAmong(objects) {
  const among = (kind, { namespace, name }) =>
    objects.filter(
      (object) =>
        object.kind === kind &&
        (!namespace || object.metadata.namespace === namespace) &&
        (!name || object.metadata.name === name),
    );
  return {
    served: async ({ kind }) => ({
      namespaced: !/^(Namespace|Cluster|CustomResource)/.test(kind),
      subresources: [],
    }),
    list: async ({ kind }, where) => among(kind, where),
    async get(ref) {
      const [found] = among(ref.kind, ref);
      if (!found) throw new Failure('not-found', `${ref.kind} ${ref.name} was not found.`);
      return found;
    },
  };
}
