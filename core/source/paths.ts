import { Failure } from '#core/api/failure.ts';

/** The path that `relative` leads to from a folder. One that leaves the files is refused. */
export function resolvePath(folder: string, relative: string): string {
  const outside = (): Failure =>
    new Failure(
      'invalid',
      `The path ${JSON.stringify(relative)} leads outside the repository, so it is not read.`,
    );
  if (/^\/|[\\\0]/.test(relative)) throw outside();
  const steps: string[] = [];
  for (const step of `${folder}/${relative}`.split('/')) {
    if (step === '..') {
      if (steps.pop() === undefined) throw outside();
    } else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

/** A reconciler's `path`, which may start with `/` or `./`. */
export const fromRoot = (path = ''): string => resolvePath('', path.replace(/^\/+/, ''));

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));

export const baseNameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** The rest of a path that lies in this folder. */
export const below = (folder: string, path: string): string => path.slice(folder ? folder.length + 1 : 0);

/** The folders that hold a path, from the root down. */
export const foldersAbove = (path: string): string[] =>
  path.split('/').map((_, depth, steps) => steps.slice(0, depth).join('/'));
