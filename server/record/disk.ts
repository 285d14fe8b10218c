import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { SPANS } from './coverage.ts';
import { ENTRIES } from './entry-log.ts';
import { diskFolder, type Folder, listBelow } from './folder.ts';
import { createRecord, type Limits } from './record.ts';
import type { RecordStore } from './store.ts';

/** A later format gets a folder beside this one, so that no version meets files that it cannot read. */
const FORMAT = 'v1';
const MB = 1024 * 1024;

/** For each cluster. */
export const DISK_LIMITS: Limits = {
  entryBytes: 128 * MB,
  keptBytes: 384 * MB,
  waitingBytes: 8 * MB,
  ageMs: 30 * 24 * 60 * 60_000,
};

const folderOf = (root: string, cluster: string): string => join(root, FORMAT, cluster);

/** Only a process that records a cluster sweeps its folder, so that of a cluster that is gone would stay for ever. */
async function removeAbandoned(root: string, ageMs: number): Promise<void> {
  const all = diskFolder(root);
  for (const cluster of await all.subfolders(FORMAT)) {
    const files = [
      ...(await all.list(`${cluster}/${SPANS}`)),
      ...(await listBelow(all, `${cluster}/${ENTRIES}`)),
    ];
    const isAbandoned = files.length > 0 && files.every(({ modified }) => modified < Date.now() - ageMs);
    if (isAbandoned) await rm(all.locate(cluster), { recursive: true, force: true });
  }
}

/** The record of one cluster, under `root`. `identify` gives a name for its folder. */
export function diskRecord(root: string, identify: () => Promise<string>, limits = DISK_LIMITS): RecordStore {
  async function open(): Promise<Folder> {
    // What is wrong with another cluster's folder must not stop this one's record.
    await removeAbandoned(root, limits.ageMs).catch(() => undefined);
    return diskFolder(folderOf(root, await identify()));
  }
  return createRecord(open, limits);
}

/** Synchronous, so that if the process then exits, no write brings the folder back. */
export const removeRecord = (root: string, cluster: string): void =>
  rmSync(folderOf(root, cluster), { recursive: true, force: true });
