import type { EditResult } from '#core/api/edit.ts';
import { stringifyJson } from '#core/json/text.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { shortPath } from '#core/fields/path.ts';
import { type Draft, isDirty } from './draft.ts';
import type { StoredEdit } from './stored.ts';

const EDITS_PER_OBJECT = 20;
const EDITS_IN_ALL = 200;
/** Ends the key of a change to one of a selection. Those are counted apart, so that one run cannot push out every other edit. */
const OF_SELECTION = ' selection';

export const editKey = (prefix: string, { at }: StoredEdit, isOfSelection: boolean): string =>
  prefix + at + (isOfSelection ? OF_SELECTION : '');

export function editOf({ changes, undo }: EditResult, uid: string, at: string): StoredEdit | undefined {
  const fields = changes.map(({ path, before }) => ({
    name: shortPath(path),
    hidden: stringifyJson(before).includes(JSON.stringify(HIDDEN)),
  }));
  return undo && { version: 1, at, uid, fields, undo };
}

/** The keys of the oldest edits, past the limits. A key is an object's prefix and then a time. */
export function surplusKeys(keys: string[], prefix: string): string[] {
  const timeOf = (key: string): string => key.slice(key.lastIndexOf(']'));
  const newest = keys.toSorted((a, b) => timeOf(b).localeCompare(timeOf(a)));
  const own = newest.filter((key) => key.startsWith(prefix)).slice(EDITS_PER_OBJECT);
  const kept = newest.filter((key) => !own.includes(key));
  const past = (isOfSelection: boolean): string[] =>
    kept.filter((key) => key.endsWith(OF_SELECTION) === isOfSelection).slice(EDITS_IN_ALL);
  return [...own, ...past(false), ...past(true)];
}

/** Why an edit cannot be undone now. */
export function undoObstacle({ uid, fields }: StoredEdit, draft: Draft): string | undefined {
  if (uid !== draft.live.uid) return 'This edit was made to an earlier object of this name.';
  if (fields.every(({ hidden }) => hidden))
    return 'A hidden value cannot be undone: the earlier one was never kept.';
  return isDirty(draft) ? 'Apply or discard your draft first.' : undefined;
}
