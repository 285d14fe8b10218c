import type { ObjectRef } from '#core/api/common.ts';
import { describeRef } from '#core/object/identity.ts';
import { listOf } from '#core/words.ts';
import { failureAt } from './files.ts';
import type { Member } from './members.ts';

export const namespacesOf = (refs: ObjectRef[]): string[] =>
  [...new Set(refs.flatMap(({ namespace }) => namespace ?? []))].toSorted();

/**
 * Refuses objects outside the namespace that was asked for, as kubectl does.
 * For a named bundle that namespace may be meant only for the record, so it returns a warning.
 */
export function checkNamespace(members: Member[], asked: string, isNamed: boolean): string[] {
  const strays = members.filter(({ ref }) => (ref.namespace ?? asked) !== asked);
  if (strays.length === 0) return [];
  if (isNamed) {
    const others = listOf(namespacesOf(strays.map(({ ref }) => ref)));
    return [`You asked for the namespace ${asked}, but the files put objects in ${others}.`];
  }
  throw failureAt(
    strays.map(({ ref, source }) => ({
      ...source,
      message: `${describeRef(ref)} names the namespace ${ref.namespace}, but you asked for ${asked}. Change the file, or leave out -n.`,
    })),
  );
}
