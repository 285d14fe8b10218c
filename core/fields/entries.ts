import type { ManagedFieldsEntry, Owner } from '#core/api/common.ts';
import { type Json, type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { type FieldSet, fromFieldsV1, pathsOf, setOf, toFieldsV1 } from './field-set.ts';

/** An entry of managedFields, read. */
export interface Entry extends Owner {
  apiVersion: string;
  fields: FieldSet;
}

export function readOwner(raw: Json): Owner {
  return {
    manager: stringAt(raw, 'manager') ?? '',
    operation: stringAt(raw, 'operation') === 'Apply' ? 'Apply' : 'Update',
    subresource: stringAt(raw, 'subresource'),
    time: stringAt(raw, 'time'),
  };
}

export function readEntry(raw: Json): Entry {
  return {
    ...readOwner(raw),
    apiVersion: stringAt(raw, 'apiVersion') ?? '',
    fields: fromFieldsV1(member(raw, 'fieldsV1')),
  };
}

export function writeEntry(entry: Entry): ManagedFieldsEntry & JsonObject {
  const { apiVersion, fields } = entry;
  return { ...ownerOf(entry), apiVersion, fieldsType: 'FieldsV1', fieldsV1: toFieldsV1(fields) };
}

/** An apply with `stringData` records that path, though the stored Secret has only `data`. */
function claimsOnData(entry: Entry): Entry {
  const paths = pathsOf(entry.fields).map((path) =>
    path[0] === 'f:stringData' ? path.with(0, 'f:data') : path,
  );
  return { ...entry, fields: setOf(paths) };
}

/** Values are never mutated, so a list of entries is read once, however many steps of a write ask for it. */
const readLists = new WeakMap<Json[], Entry[]>();

export function entriesOf(object: JsonObject): Entry[] {
  const list = listAt(object, 'metadata', 'managedFields');
  const read = readLists.get(list) ?? list.map(readEntry);
  readLists.set(list, read);
  const entries = [...read];
  return object.kind === 'Secret' && object.apiVersion === 'v1' ? entries.map(claimsOnData) : entries;
}

export function ownerOf({ manager, operation, subresource, time }: Owner): Owner {
  return { manager, operation, ...(subresource ? { subresource } : {}), ...(time ? { time } : {}) };
}

/** Equal for the same name, operation and subresource. */
export function ownerId({ manager, operation, subresource }: Owner): string {
  return JSON.stringify([manager, operation, subresource ?? '']);
}

/** Each owner once: an Update manager has an entry for each API version that it wrote. */
export function distinctOwners(owners: Owner[]): Owner[] {
  return [...new Map(owners.map((owner) => [ownerId(owner), ownerOf(owner)])).values()];
}
