import { Failure, isFailure } from '#core/api/failure.ts';
import { type Files, isInFolder } from '#core/source/files.ts';
import type { ReadBlob } from './blobs.ts';
import { runGit } from './git.ts';

/** The files of one commit, read from git's objects. Nothing is checked out, so no link can reach the disk. */
export interface Tree extends Files {
  /** Where a path leads once its links are followed. */
  realPath(path: string): Promise<string>;
}

const [LINK, SUBMODULE] = ['120000', '160000'];
const MAX_LINKS = 16;

/** A tree can be forged to hold names that git itself would never check out. */
const FORGED = /(^|[/\\])(\.\.?|\.git|)([/\\]|$)/i;

export async function readTree(gitDir: string, commit: string, readBlob: ReadBlob): Promise<Tree> {
  const listing = await runGit(['ls-tree', '-r', '-z', '--full-tree', commit], { gitDir });
  const entries = new Map<string, { mode: string; id: string }>();
  for (const [, mode = '', id = '', path = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    if (!FORGED.test(path)) entries.set(path, { mode, id });
  }

  async function realPath(path: string): Promise<string> {
    const refusal = (why: string): Failure => new Failure('invalid', `${path} ${why}.`);
    const outside = (): Failure => refusal('leads out of the repository, so Kadastre does not read it');
    const [behind, ahead] = [[] as string[], path.split('/')];
    let links = 0;
    for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
      if (name === '..' && behind.pop() === undefined) throw outside();
      if (['', '.', '..'].includes(name)) continue;
      const entry = entries.get([...behind, name].join('/'));
      if (entry?.mode === SUBMODULE) throw refusal('is in a submodule, which Kadastre does not read');
      if (entry?.mode !== LINK) {
        behind.push(name);
        continue;
      }
      if (++links > MAX_LINKS) throw refusal('is a loop of links');
      const target = new TextDecoder().decode(await readBlob(entry.id, path));
      if (target.startsWith('/') || target.length > 4096) throw outside();
      ahead.unshift(...target.split('/'));
    }
    return behind.join('/');
  }

  /** Links to folders are followed one deep, as links among those could multiply without end. */
  async function list(folder: string, linked = false): Promise<string[]> {
    const real = await realPath(folder);
    const found: string[][] = [];
    for (const [path, { mode }] of entries) {
      if (!isInFolder(path, real) || mode === SUBMODULE) continue;
      const seen = real === folder ? path : `${folder}/${path.slice(real ? real.length + 1 : 0)}`;
      found.push(mode === LINK ? await behindLink(seen, linked) : [seen]);
    }
    return found.flat();
  }

  async function behindLink(path: string, linked: boolean): Promise<string[]> {
    try {
      if (entries.has(await realPath(path))) return [path];
      return linked ? [] : await list(path, true);
    } catch (error) {
      // A stray link must not spoil its folder. Whoever reads it is told why it is refused.
      if (isFailure(error, 'invalid')) return [];
      throw error;
    }
  }

  return {
    realPath,
    list: (folder) => list(folder),
    async read(path) {
      const entry = entries.get(await realPath(path));
      return entry && readBlob(entry.id, path);
    },
  };
}
