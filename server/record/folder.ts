import { randomUUID } from 'node:crypto';
import { appendFile, mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';

export interface FileInfo {
  path: string;
  size: number;
  modified: number;
}

/** All that a record asks of a file system. Another process may remove any file at any time, so a missing one is no error. */
export interface Folder {
  /** The files directly in a subfolder. */
  list(subfolder: string): Promise<FileInfo[]>;
  subfolders(subfolder: string): Promise<string[]>;
  read(path: string): Promise<Buffer | undefined>;
  append(path: string, text: string, modified: number): Promise<void>;
  /** A reader sees the old text or the new, and never a part. */
  replace(path: string, text: string): Promise<void>;
  remove(path: string): Promise<void>;
  /** For a message. */
  locate(path: string): string;
}

const FILES_AT_ONCE = 8;
const PARTIAL = '.partial';

export const isWhole = ({ path }: FileInfo): boolean => !path.endsWith(PARTIAL);

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/** Only the user can read what it makes. It makes nothing before the first write. */
export function diskFolder(root: string): Folder {
  const locate = (path: string): string => join(root, path);
  const namesIn = async (subfolder: string): Promise<string[]> =>
    ((await readdir(locate(subfolder)).catch(unlessMissing)) ?? []).map((name) => `${subfolder}/${name}`);

  async function create(write: typeof appendFile, file: string, text: string): Promise<void> {
    const attempt = (): Promise<void> => write(file, text, { mode: 0o600 });
    await attempt().catch(async (error: NodeJS.ErrnoException) => {
      unlessMissing(error);
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await attempt();
    });
  }

  async function describe(path: string): Promise<FileInfo[]> {
    const found = await stat(locate(path)).catch(unlessMissing);
    return found?.isFile() ? [{ path, size: found.size, modified: Math.round(found.mtimeMs) }] : [];
  }

  return {
    locate,
    list: async (subfolder) =>
      (await pMap(await namesIn(subfolder), describe, { concurrency: FILES_AT_ONCE })).flat(),
    async subfolders(subfolder) {
      const found = await readdir(locate(subfolder), { withFileTypes: true }).catch(unlessMissing);
      return (found ?? []).filter((each) => each.isDirectory()).map(({ name }) => `${subfolder}/${name}`);
    },
    read: (path) => readFile(locate(path)).catch(unlessMissing),
    async append(path, text, modified) {
      await create(appendFile, locate(path), text);
      await utimes(locate(path), new Date(), new Date(modified)).catch(unlessMissing);
    },
    async replace(path, text) {
      const aside = locate(`${path}.${randomUUID()}${PARTIAL}`);
      try {
        await create(writeFile, aside, text);
        await rename(aside, locate(path));
      } catch (error) {
        await rm(aside, { force: true });
        throw error;
      }
    },
    remove: (path) => rm(locate(path), { force: true }),
  };
}

export function memoryFolder(): Folder {
  const files = new Map<string, { text: string; modified: number }>();
  const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
  return {
    locate: (path) => path,
    list: async (subfolder) =>
      [...files]
        .filter(([path]) => parentOf(path) === subfolder)
        .map(([path, { text, modified }]) => ({ path, size: text.length, modified })),
    subfolders: async (subfolder) =>
      [...new Set([...files.keys()].map(parentOf))].filter((path) => parentOf(path) === subfolder),
    async read(path) {
      const file = files.get(path);
      return file && Buffer.from(file.text);
    },
    append: async (path, text, modified) =>
      void files.set(path, { text: (files.get(path)?.text ?? '') + text, modified }),
    replace: async (path, text) => void files.set(path, { text, modified: Date.now() }),
    remove: async (path) => void files.delete(path),
  };
}

export async function listBelow(folder: Folder, subfolder: string): Promise<FileInfo[]> {
  const lists = await Promise.all((await folder.subfolders(subfolder)).map((each) => folder.list(each)));
  return lists.flat();
}
