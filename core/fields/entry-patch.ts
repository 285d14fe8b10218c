import { equal, type Json, type JsonObject, listAt } from '#core/json/value.ts';
import { resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { isSameEntry } from './claims.ts';
import { type Entry, entriesOf, writeEntry } from './entries.ts';
import { toFieldsV1 } from './field-set.ts';

const LIST = '/metadata/managedFields';

export function sameClaims(a: Entry, b: Entry): boolean {
  return (
    isSameEntry(a, b) && a.apiVersion === b.apiVersion && equal(toFieldsV1(a.fields), toFieldsV1(b.fields))
  );
}

/**
 * A JSON Patch that makes the object's entries into `wanted`, and the entries that it writes. It tests the
 * uid and the entries that it changes, and not the resourceVersion, which a controller may move at any time.
 */
export function entryPatch(object: JsonObject, wanted: Entry[]): { operations: Json[]; written: Entry[] } {
  const raw = listAt(object, 'metadata', 'managedFields');
  const current = entriesOf(object);
  const written = wanted.filter((entry) => !current.some((other) => sameClaims(entry, other)));
  const outdated = current.flatMap((entry, index) =>
    wanted.some((other) => sameClaims(entry, other)) ? [] : [index],
  );
  if (written.length + outdated.length === 0) return { operations: [], written };

  const sameObject = { op: 'test', path: '/metadata/uid', value: uidOf(object) };
  if (raw.length === 0) {
    // There is no entry to test, and adding the list would overwrite one that appeared meanwhile.
    const sameVersion = {
      op: 'replace',
      path: '/metadata/resourceVersion',
      value: resourceVersionOf(object),
    };
    return {
      operations: [sameObject, sameVersion, { op: 'add', path: LIST, value: written.map(writeEntry) }],
      written,
    };
  }
  const operations = [
    sameObject,
    ...outdated.map((index) => ({ op: 'test', path: `${LIST}/${index}`, value: raw[index] ?? null })),
    ...outdated.toReversed().map((index) => ({ op: 'remove', path: `${LIST}/${index}` })),
    ...written.map((entry) => ({ op: 'add', path: `${LIST}/-`, value: writeEntry(entry) })),
  ];
  return { operations, written };
}
