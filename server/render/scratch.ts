import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { Failure } from '#core/api/failure.ts';
import { resolvePath } from '#core/source/paths.ts';

type Content = Uint8Array | string;

async function writeAll(files: (readonly [path: string, content: Content])[]): Promise<void> {
  for (const folder of new Set(files.map(([path]) => dirname(path))))
    await mkdir(folder, { recursive: true });
  // Where names ignore case, one file must not replace another that was checked.
  await pMap(files, ([path, content]) => writeFile(path, content, { flag: 'wx' }), {
    concurrency: 16,
    stopOnError: false,
  });
}

/** A full or read-only disk must cost only the source, and not the edit that asked for it. */
function notWritten(error: Error): never {
  const [{ code }] = (error instanceof AggregateError ? error.errors : [error]) as [NodeJS.ErrnoException];
  throw new Failure(
    'unavailable',
    `Rendering needs a copy of the files in ${tmpdir()}, which could not be written (${code}).`,
  );
}

/** Works in a private folder that holds these files and no links, and removes it afterwards. */
export async function inScratchFolder<Result>(
  files: ReadonlyMap<string, Content>,
  work: (root: string) => Promise<Result>,
): Promise<Result> {
  const root = await mkdtemp(join(tmpdir(), 'kadastre-render-')).catch(notWritten);
  try {
    const paths = [...files].map(([path, content]) => [join(root, resolvePath('', path)), content] as const);
    await writeAll(paths).catch(notWritten);
    return await work(await realpath(root));
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
