import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { Failure } from '#core/api/failure.ts';
import type { ConnectRequest } from '#core/api/repositories.ts';
import { repositoryKey } from '#core/source/url.ts';

// What was connected from the browser. Each connection is a file, so two processes never undo each other's changes.

const record = z.object({
  version: z.literal(1),
  url: z.string(),
  clone: z.string().optional(),
  charts: z.boolean().optional(),
});

/** A name for a file or folder, the same for every form of the URL. */
export const fileNameOf = (url: string): string =>
  createHash('sha256').update(repositoryKey(url)).digest('hex').slice(0, 32);

const fileOf = (folder: string, url: string): string => join(folder, `${fileNameOf(url)}.json`);

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT') return undefined;
  throw new Failure('unavailable', `The connections cannot be read: ${error.message}`);
}

async function read(file: string): Promise<ConnectRequest | undefined> {
  const text = await readFile(file, 'utf8').catch(unlessMissing);
  if (text === undefined) return undefined;
  try {
    const { url, clone, charts } = record.parse(JSON.parse(text));
    return { url, clone, charts };
  } catch {
    throw new Failure(
      'invalid',
      `${file} is damaged, or from a newer Kadastre. Delete it and connect again.`,
    );
  }
}

export const readStored = (folder: string, url: string): Promise<ConnectRequest | undefined> =>
  read(fileOf(folder, url));

export async function listStored(folder: string): Promise<ConnectRequest[]> {
  const names = (await readdir(folder).catch(unlessMissing)) ?? [];
  const files = names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
  const connections = (await Promise.all(files.map(read))).filter((each) => each !== undefined);
  return connections.sort((a, b) => a.url.localeCompare(b.url));
}

export async function store(folder: string, { url, clone, charts }: ConnectRequest): Promise<void> {
  const aside = join(folder, `${randomUUID()}.partial`);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(aside, `${JSON.stringify({ version: 1, url, clone, charts })}\n`, { mode: 0o600 });
    await rename(aside, fileOf(folder, url));
  } catch (error) {
    throw new Failure('unavailable', `The connection cannot be saved: ${(error as Error).message}`);
  }
}

export const forget = (folder: string, url: string): Promise<void> =>
  rm(fileOf(folder, url), { force: true });
