import type { OwnedField } from '#core/api/object.ts';
import { type FieldPath, isWithin } from '#core/fields/path.ts';
import { pointerWithin } from '#core/json/pointer.ts';

/** Leaves out maps and list items with owned contents. It relies on the object's order. */
export function leafFields(fields: OwnedField[]): OwnedField[] {
  return fields.filter(({ path }, index) => {
    const next = fields[index + 1]?.path ?? [];
    return next.length <= path.length || !isWithin(next, path);
  });
}

/** The fields at and below these pointers. With none given, all. */
export function fieldsAt(fields: OwnedField[], pointers: string[] = ['']): OwnedField[] {
  return fields.filter(({ pointer }) => pointers.some((scope) => pointerWithin(pointer, scope)));
}

export function ancestorPointer({ pointer }: OwnedField, depth: number): string {
  return pointer.split('/', depth + 1).join('/');
}

/** Where a path is in the live object, if anything at or below it has an owner. */
export function ownedPointer(fields: OwnedField[], path: FieldPath): string | undefined {
  const inside = path.length > 0 ? fields.find((field) => isWithin(field.path, path)) : undefined;
  return inside && ancestorPointer(inside, path.length);
}
