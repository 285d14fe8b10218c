import { createStore, getMany, keys, type UseStore } from 'idb-keyval';
import { ownName } from '#web/api/page-user.ts';

/** Each user of a team has their own. It is opened at first use, when the user is known. */
function ownStore(name: string): UseStore {
  let store: UseStore | undefined;
  return (mode, use) => (store ??= createStore(ownName(name), 'records'))(mode, use);
}

export const drafts = ownStore('kadastre-drafts');
export const edits = ownStore('kadastre-edits');

export interface Records<Value> {
  /** By key, newest first. */
  readable: [string, Value][];
  /** How many are damaged or of a newer version. They are never written to. */
  unreadable: number;
}

export async function readRecords<Value extends { at: string }>(
  store: UseStore,
  prefix: string,
  isReadable: (value: unknown) => value is Value,
): Promise<Records<Value>> {
  const found = (await keys<string>(store)).filter((key) => key.startsWith(prefix));
  const values = await getMany<unknown>(found, store);
  const readable = found
    .flatMap((key, index): [string, Value][] => {
      const value = values[index];
      return isReadable(value) ? [[key, value]] : [];
    })
    .toSorted(([, a], [, b]) => b.at.localeCompare(a.at));
  return { readable, unreadable: values.filter((value) => value !== undefined).length - readable.length };
}
