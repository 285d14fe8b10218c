import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { resolvePath } from '#core/source/paths.ts';

/** Works in a private folder that holds these files and no links, and removes it afterwards. */
export async function inScratchFolder<Result>(
  files: ReadonlyMap<string, Uint8Array | string>,
  work: (root: string) => Promise<Result>,
): Promise<Result> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'kadastre-render-')));
  try {
    const paths = [...files].map(([path, content]) => [join(root, resolvePath('', path)), content] as const);
    for (const folder of new Set(paths.map(([path]) => dirname(path))))
      await mkdir(folder, { recursive: true });
    // Where names ignore case, one file must not replace another that was checked.
    await pMap(paths, ([path, content]) => writeFile(path, content, { flag: 'wx' }), {
      concurrency: 16,
      stopOnError: false,
    });
    return await work(root);
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
