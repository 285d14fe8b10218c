import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { has } from '#core/fields/field-set.ts';
import { type FieldPath, fieldsPath } from '#core/fields/path.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { dig, type Json, type JsonObject } from '#core/json/value.ts';

// The tables and the pause record name fields by JSON Pointer. Theirs lead through maps only.

export const valueAtPointer = (object: JsonObject | undefined, pointer: string): Json | undefined =>
  dig(object, ...fromPointer(pointer));

export const pathOfPointer = (pointer: string): FieldPath => fieldsPath(...fromPointer(pointer));

export const holdersOf = (object: JsonObject, pointer: string): Entry[] =>
  entriesOf(object).filter(({ fields }) => has(fields, pathOfPointer(pointer)));
