import { DISK_LIMITS } from './disk.ts';
import { memoryFolder } from './folder.ts';
import { createRecord, type Limits } from './record.ts';
import type { RecordStore } from './store.ts';

/** A record that ends with the process. */
export function memoryRecord(limits: Limits = DISK_LIMITS): RecordStore {
  const folder = memoryFolder();
  return createRecord(() => Promise.resolve(folder), limits);
}
