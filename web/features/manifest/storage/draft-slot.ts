import { del, get, set } from 'idb-keyval';
import { useEffect, useEffectEvent, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { isStoredDraft, keyPrefix, type StoredDraft } from '#core/draft/stored.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { drafts, readRecords } from '#web/shared/editing/records.ts';

/** The one record that an editor writes to. A lock keeps every other tab out of it. */
export interface DraftSlot {
  prefix: string;
  key: string;
  found?: StoredDraft;
  unreadable: number;
  save: (draft: StoredDraft | undefined) => Promise<void>;
  /** Gives this record up, and starts the editor again on another. */
  switchTo: (key: string) => void;
}

/** The record that the user chose, if any, and the object that has the name. */
interface Wish {
  chosen?: string;
  uid: string;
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

/**
 * Takes the chosen draft, or else this tab's, or else the newest that no tab has open, or else a new record.
 * A draft of an earlier object of this name is taken only if it is chosen.
 */
async function claimSlot(
  prefix: string,
  { chosen, uid }: Wish,
  signal: AbortSignal,
): Promise<Omit<DraftSlot, 'switchTo'>> {
  const { readable, unreadable } = await readRecords(drafts, prefix, isStoredDraft);
  const wanted = readable.filter(([key]) => key === chosen).map(([key]) => key);
  const stored = readable.filter(([, { base }]) => base.uid === uid).map(([key]) => key);
  const own = stored.filter((key) => key === sessionStorage.getItem(prefix));

  for (const key of new Set([...wanted, ...own, ...stored, prefix + crypto.randomUUID()])) {
    signal.throwIfAborted();
    if (!(await tryLock(key, signal))) continue;
    // Read again: its last holder may have written to it since.
    const found = await get<unknown>(key, drafts);
    if (found !== undefined && !isStoredDraft(found)) continue;
    sessionStorage.setItem(prefix, key);
    return {
      prefix,
      key,
      found,
      unreadable,
      save: (draft) => (draft ? set(key, draft, drafts) : del(key, drafts)),
    };
  }
  throw new Error('No record is free.');
}

/** Undefined while it is looked for. Null for a Secret, and where the browser stores nothing. */
export function useDraftSlot(context: string, ref: ObjectRef, uid: string): DraftSlot | null | undefined {
  const prefix = isSecret(ref) ? undefined : keyPrefix(context, ref);
  const [chosen, switchTo] = useState<string>();
  const [claimed, setClaimed] = useState<{ prefix: string; chosen?: string; slot: DraftSlot | null }>();
  // A replacement must not take the text from under the user's hands, so it does not start a new claim.
  const currentUid = useEffectEvent(() => uid);
  useEffect(() => {
    if (prefix === undefined) return undefined;
    const leaving = new AbortController();
    void claimSlot(prefix, { chosen, uid: currentUid() }, leaving.signal)
      .then((slot) => ({ ...slot, switchTo }))
      .catch(() => null)
      .then((slot) => leaving.signal.aborted || setClaimed({ prefix, chosen, slot }));
    return () => leaving.abort();
  }, [prefix, chosen]);
  if (prefix === undefined) return null;
  return claimed?.prefix === prefix && claimed.chosen === chosen ? claimed.slot : undefined;
}
