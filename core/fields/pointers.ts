import { fromPointer } from '#core/json/pointer.ts';
import { dig, type Json, type JsonObject } from '#core/json/value.ts';
import { entriesOf, type Entry } from './entries.ts';
import { has } from './field-set.ts';
import { type FieldPath, fieldsPath } from './path.ts';

// Switches and pause records name fields by JSON Pointer. Such a pointer leads through maps only, never lists.

export const valueAtPointer = (object: JsonObject | undefined, pointer: string): Json | undefined =>
  dig(object, ...fromPointer(pointer));

export const pathOfPointer = (pointer: string): FieldPath => fieldsPath(...fromPointer(pointer));

export const holdersOf = (object: JsonObject, pointer: string): Entry[] =>
  entriesOf(object).filter(({ fields }) => has(fields, pathOfPointer(pointer)));
