import type { ObjectRef } from '#core/api/common.ts';
import type { Earlier, EditResult } from '#core/api/edit.ts';
import type { ObjectView } from '#core/api/object.ts';
import { dig, isObject, type Json, stringAt } from '#core/json/value.ts';

/** A draft as the browser keeps it. Approvals are left out: they are asked for again after a reload. */
export interface StoredDraft {
  version: 1;
  at: string;
  /** Without its owners, which are most of a large view, and are read afresh. */
  base: Omit<ObjectView, 'fields'>;
  text: string;
  restores?: Earlier;
}

/** An edit that this browser wrote. */
export interface StoredEdit {
  version: 1;
  at: string;
  uid: string;
  /** `hidden` marks a field whose earlier value was a Secret's, and so was never seen. */
  fields: { name: string; hidden: boolean }[];
  undo: NonNullable<EditResult['undo']>;
}

/** The start of the key of every record about one object. */
export function keyPrefix(context: string, { apiVersion, kind, namespace, name }: ObjectRef): string {
  return JSON.stringify([context, apiVersion, kind, namespace ?? '', name]);
}

const hasTexts = (record: Json, ...paths: string[]): boolean =>
  paths.every((path) => stringAt(record, ...path.split('.')) !== undefined);

export function isStoredDraft(value: unknown): value is StoredDraft {
  const record = value as Json;
  return (
    dig(record, 'version') === 1 &&
    hasTexts(record, 'at', 'text', 'base.uid', 'base.resourceVersion', 'base.yaml') &&
    isObject(dig(record, 'base', 'shape'))
  );
}

export function isStoredEdit(value: unknown): value is StoredEdit {
  const record = value as Json;
  const fields = dig(record, 'fields');
  return (
    dig(record, 'version') === 1 &&
    hasTexts(record, 'at', 'uid', 'undo.written', 'undo.earlier.yaml') &&
    Array.isArray(dig(record, 'undo', 'earlier', 'owners')) &&
    Array.isArray(fields) &&
    fields.every((field) => hasTexts(field, 'name'))
  );
}
