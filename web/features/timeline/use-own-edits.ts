import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { Shape } from '#core/api/schema.ts';
import { keyPrefix } from '#core/draft/stored.ts';
import type { OwnEdit } from '#core/timeline/shown/own-edits.ts';
import { historyKey, readHistory } from '#web/shared/editing/edit-store.ts';
import { inWorker } from '#web/shared/editing/in-worker.ts';

interface OwnEdits {
  own: OwnEdit[];
  /** How many are damaged or of a newer version. */
  unreadable: number;
}

async function readOwnEdits(prefix: string, shape: Shape): Promise<OwnEdits> {
  const { readable, unreadable } = await readHistory(prefix);
  if (readable.length === 0) return { own: [], unreadable };
  const own = await inWorker((jobs) =>
    Promise.all(
      readable.map(async ([, edit]) => ({ edit, changes: await jobs.changesOfEdit(edit.undo, shape) })),
    ),
  );
  return { own, unreadable };
}

/** The edits of an object that this browser applied, newest first. */
export function useOwnEdits(context: string, objectRef: ObjectRef, shape: Shape): UseQueryResult<OwnEdits> {
  const prefix = keyPrefix(context, objectRef);
  return useQuery({ queryKey: historyKey(prefix), queryFn: () => readOwnEdits(prefix, shape), gcTime: 0 });
}
