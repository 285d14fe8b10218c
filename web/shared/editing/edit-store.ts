import { del, get, keys, set } from 'idb-keyval';
import { editKey, surplusKeys } from '#core/draft/history.ts';
import { isStoredDraft, isStoredEdit, type StoredEdit } from '#core/draft/stored.ts';
import { drafts, edits, readRecords, type Records } from './records.ts';

/** Each edit is a record of its own, so tabs never write to the same one. */
export async function rememberEdit(
  prefix: string,
  edit: StoredEdit,
  { isOfSelection = false } = {},
): Promise<void> {
  await set(editKey(prefix, edit, isOfSelection), edit, edits);
  for (const key of surplusKeys(await keys<string>(edits), prefix)) {
    if (isStoredEdit(await get<unknown>(key, edits))) await del(key, edits);
  }
}

/** Drops the stored draft that a write has made true. The editor that kept it may be gone by then. */
export async function forgetDraft(prefix: string, written: string): Promise<void> {
  const { readable } = await readRecords(drafts, prefix, isStoredDraft);
  for (const [key, { text }] of readable) if (text === written) await del(key, drafts);
}

export const readHistory = (prefix: string): Promise<Records<StoredEdit>> =>
  readRecords(edits, prefix, isStoredEdit);

/** Of the query that shows an object's history. */
export const historyKey = (prefix: string): string[] => ['history', prefix];
