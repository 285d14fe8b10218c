import type { ObjectRef } from '#core/api/common.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupOf, refOf, uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { reconcilerTypeOf } from './tools.ts';

// A reconciler's members are the objects that it writes: the chain, seen from above.

/** The members that a reconciler lists itself, at any API version. Nothing if it keeps no such list. */
export const listedMembers = (reconciler: JsonObject): ObjectRef[] | undefined =>
  reconcilerTypeOf(refOf(reconciler))?.members?.(reconciler);

/** How to find the members of a reconciler that lists none. */
export interface MemberSearch {
  /** Without one, the whole cluster. */
  namespace?: string;
  labelSelector?: string;
  /** Metadata is enough to tell. */
  matches: (object: JsonObject) => boolean;
}

/** A deployer's members carry its marks, and any other's name it as their owner. */
export function memberSearch(reconciler: JsonObject): MemberSearch {
  const ref = refOf(reconciler);
  const type = reconcilerTypeOf(ref);
  const isMember = type?.isMember;
  if (isMember) return { matches: (object) => isMember(reconciler, object) };
  if (!type?.find) {
    return { namespace: ref.namespace, matches: (object) => ownerUids(object).includes(uidOf(reconciler)) };
  }
  return {
    namespace: type.role === 'controller' ? ref.namespace : undefined,
    labelSelector: type.memberSelector?.(ref),
    matches(object) {
      const named = type.find?.(object);
      return (
        named?.name === ref.name &&
        named.kind === ref.kind &&
        groupOf(named.apiVersion) === groupOf(ref.apiVersion) &&
        (named.namespace ?? ref.namespace) === ref.namespace
      );
    },
  };
}
