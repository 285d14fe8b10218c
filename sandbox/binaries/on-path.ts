import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** For this process and those that it starts. The user's own programs still come first. */
export function appendToPath(folder: string): void {
  process.env.PATH = [process.env.PATH, folder].filter(Boolean).join(delimiter);
}

/** The path of the first of these programs that is on PATH. */
export function findOnPath(names: readonly string[], env = process.env): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
