import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { BundleFile } from '#core/api/bundle.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { decodeFile, isManifestFile, MAX_BUNDLE_BYTES, TOO_LARGE } from '#core/bundle/files.ts';

async function pathsAt(path: string, recursive: boolean): Promise<string[]> {
  if (path === '-' || !(await stat(path)).isDirectory()) return [path];
  const names = (await readdir(path, { recursive })).filter(isManifestFile).toSorted();
  const found = await Promise.all(
    names.map(async (name) => ((await stat(join(path, name))).isFile() ? [join(path, name)] : [])),
  );
  // With --prune, passing over a folder would delete what was meant to be in it.
  if (found.flat().length === 0) {
    const hint = recursive ? '' : ' Add -R to read the folders inside it.';
    throw new Failure('invalid', `${path} has no .yaml, .yml or .json file.${hint}`);
  }
  return found.flat();
}

/** The files that `-f` names: each a file, a folder, or "-" for standard input. */
export async function readInputs(inputs: string[], recursive: boolean): Promise<BundleFile[]> {
  let total = 0;
  async function bytesOf(stream: Readable): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      total += chunk.length;
      if (total > MAX_BUNDLE_BYTES) throw new Failure('too-large', TOO_LARGE);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  const files: BundleFile[] = [];
  try {
    for (const path of new Set(
      (await Promise.all(inputs.map((input) => pathsAt(input, recursive)))).flat(),
    )) {
      files.push(
        decodeFile(
          path === '-' ? 'stdin' : path,
          await bytesOf(path === '-' ? process.stdin : createReadStream(path)),
        ),
      );
    }
  } catch (error) {
    throw isFailure(error)
      ? error
      : new Failure('invalid', `Cannot read the input: ${(error as Error).message}`);
  }
  return files;
}
