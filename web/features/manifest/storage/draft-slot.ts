import { del, get, set } from 'idb-keyval';
import { useEffect, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isStoredDraft, keyPrefix, type StoredDraft } from '#core/draft/stored.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { drafts, readRecords } from '#web/shared/editing/records.ts';

/** The one record that an editor writes to. A lock keeps every other tab out of it. */
export interface DraftSlot {
  found?: StoredDraft;
  /** How many more drafts of the object are stored. */
  others: number;
  unreadable: number;
  save: (draft: StoredDraft | undefined) => Promise<void>;
}

/** Holds a lock until `signal` aborts or the tab goes. False if another has it. */
function tryLock(name: string, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(name, { ifAvailable: true }, async (lock) => {
        resolve(lock !== null);
        if (lock && !signal.aborted) await new Promise((done) => signal.addEventListener('abort', done));
      })
      .catch(reject);
  });
}

/** Takes this tab's draft, or else the newest that no tab has open, or else a new record. */
async function claimSlot(prefix: string, signal: AbortSignal): Promise<DraftSlot> {
  const { readable, unreadable } = await readRecords(drafts, prefix, isStoredDraft);
  const stored = readable.map(([key]) => key);
  const own = stored.filter((key) => key === sessionStorage.getItem(prefix));

  for (const key of new Set([...own, ...stored, prefix + crypto.randomUUID()])) {
    signal.throwIfAborted();
    if (!(await tryLock(key, signal))) continue;
    // Read again: its last holder may have written to it since.
    const found = await get<unknown>(key, drafts);
    if (found !== undefined && !isStoredDraft(found)) continue;
    sessionStorage.setItem(prefix, key);
    return {
      found,
      others: stored.filter((other) => other !== key).length,
      unreadable,
      save: (draft) => (draft ? set(key, draft, drafts) : del(key, drafts)),
    };
  }
  throw new Error('No record is free.');
}

/** Undefined while it is looked for. Null for a Secret, and where the browser stores nothing. */
export function useDraftSlot(context: string, ref: ObjectRef): DraftSlot | null | undefined {
  const prefix = isSecret(ref) ? undefined : keyPrefix(context, ref);
  const [claimed, setClaimed] = useState<{ prefix: string; slot: DraftSlot | null }>();
  useEffect(() => {
    if (prefix === undefined) return undefined;
    const leaving = new AbortController();
    void claimSlot(prefix, leaving.signal)
      .catch(() => null)
      .then((slot) => leaving.signal.aborted || setClaimed({ prefix, slot }));
    return () => leaving.abort();
  }, [prefix]);
  if (prefix === undefined) return null;
  return claimed?.prefix === prefix ? claimed.slot : undefined;
}
