import picomatch from 'picomatch';
import type { Failure } from '#core/api/failure.ts';
import { type Files, isInFolder } from '#core/source/files.ts';
import { baseNameOf, below, folderOf, foldersAbove, fromRoot, resolvePath } from '#core/source/paths.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';

/** A rule by which an ArtifactGenerator, or a GitRepository's `include`, puts files into an artifact. It works like `cp -r`. */
export interface Copy {
  /** A file, a folder or a pattern. */
  from: string;
  to: string;
  exclude?: string[];
  /** A file that is already there is merged with the new one. */
  merges?: boolean;
}

const matches = (path: string, pattern: string): boolean =>
  picomatch.isMatch(path, pattern, { dot: true, nonegate: true, noextglob: true });

const isPattern = (path: string): boolean => /[*?[\]]/.test(path);

/** The steps of `from` up to the first that is a pattern. */
const rootOf = (from: string): string => fromRoot(from.replace(/[^/]*[*?[\]].*/s, ''));

/** The part of a path that is not copied with it: `a/**` gives the contents of `a`, and `a/b` gives `b`. */
function droppedBy({ from }: Copy): string {
  if (!isPattern(from)) return folderOf(fromRoot(from));
  return from === `${rootOf(from)}/**` ? rootOf(from) : '';
}

/** Where a folder of the artifact comes from, if this rule makes it. */
export function originOf(copy: Copy, folder: string): string | undefined {
  const to = fromRoot(copy.to);
  if (!isInFolder(`${folder}/`, to)) return undefined;
  const origin = resolvePath(droppedBy(copy), below(to, folder));
  return isInFolder(`${origin}/`, rootOf(copy.from)) ? origin : undefined;
}

/** Each file that a rule copies, as its path in the artifact and in the source. */
async function copiedBy(
  copy: Copy,
  files: Files,
  isFolder: (path: string) => boolean,
): Promise<[string, string][]> {
  const { from, exclude = [] } = copy;
  const [root, to] = [rootOf(from), fromRoot(copy.to)];
  const withFolders = (path: string): string[] => [...foldersAbove(path).slice(1), path];
  const isExcluded = (path: string): boolean =>
    [...withFolders(path), ...withFolders(below(root, path)), baseNameOf(path)].some((name) =>
      exclude.some((pattern) => matches(name, pattern)),
    );

  const paths = await files.list(root);
  if (paths.length === 0 && !isPattern(from)) {
    const isIntoFolder = to === '' || copy.to.endsWith('/') || isFolder(to);
    return isExcluded(root) ? [] : [[isIntoFolder ? resolvePath(to, baseNameOf(root)) : to, root]];
  }
  // Here `**` is no more than `*`, and a folder that matches is copied whole.
  const pattern = from.replaceAll('**', '*');
  return paths
    .filter(
      (path) =>
        (!isPattern(from) || withFolders(path).some((name) => matches(name, pattern))) && !isExcluded(path),
    )
    .map((path) => [resolvePath(to, below(droppedBy(copy), path)), path]);
}

/** The files that these rules put together. Nothing is read until it is asked for. */
export async function assemble(parts: { copy: Copy; files: Files }[]): Promise<Files> {
  const readers = new Map<string, () => Promise<Uint8Array | undefined>>();
  const list = (folder: string): string[] => [...readers.keys()].filter((path) => isInFolder(path, folder));
  for (const { copy, files } of parts) {
    for (const [path, origin] of await copiedBy(copy, files, (folder) => list(folder).length > 0)) {
      const isMerged = copy.merges && readers.has(path);
      readers.set(path, () => (isMerged ? Promise.reject(merged(path)) : files.read(origin)));
    }
  }
  return { list: async (folder) => list(folder), read: async (path) => readers.get(path)?.() };
}

const merged = (path: string): Failure =>
  new Unrenderable(
    'invalid',
    `An ArtifactGenerator merges several files into ${path}, which Kadastre cannot do. Look at those files in Git.`,
  );
