import type { KindRef, ObjectRef, Owner } from '#core/api/common.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { ReconcilerType } from './tool.ts';

/** A reconciler as an object names it. */
export type ParentRef = ObjectRef & {
  uid?: string;
  /** The mark may have another meaning, so it counts only if the reconciler is found. */
  guess?: boolean;
};

export interface Unread {
  state: 'missing' | 'forbidden' | 'unreachable';
  message: string;
}

/** A reconciler, or why it could not be read. For an `objectless` type, `object` holds only its name and namespace. */
export type Parent = {
  type: ReconcilerType;
  ref: ObjectRef;
  /** The management context that holds it, if it is not in the object's own cluster. */
  context?: string;
  /** What its type's `readSettings` gave, unless that failed. */
  settings?: JsonObject;
} & ({ object: JsonObject; unread?: undefined } | { object?: undefined; unread: Unread });

interface Where {
  namespace?: string;
  name?: string;
  labelSelector?: string;
  metadataOnly?: boolean;
}

/** The reads that finding a reconciler takes. A kind is read at whichever version the cluster serves. */
export interface Lookup {
  /** Set for a management cluster. */
  context?: string;
  /** Where the reconcilers of this cluster may run. */
  management?(): Lookup;
  /** For a management cluster: the cluster that it was reached from. */
  managed?(): Lookup;
  /** A kind's subresources, or nothing if it is not served. Only a kind that was not there before costs a request. */
  served(kind: KindRef): Promise<{ plural: string; subresources: string[]; namespaced: boolean } | undefined>;
  get(ref: ObjectRef): Promise<JsonObject>;
  list(kind: KindRef, where: Where): Promise<JsonObject[]>;
  /** For what a tool stores packed. Fails as `too-large` past the limit. */
  gunzip(packed: Uint8Array, maxBytes: number): Promise<Uint8Array>;
}

/** How often the reconciler runs, for people: Go's "1h30m0s" is "1 h 30 min". */
export function intervalOf({ type, object }: Parent): string | undefined {
  const duration = type.interval && valueAtPointer(object, type.interval);
  if (typeof duration !== 'string') return undefined;
  const parts = [...duration.matchAll(/([\d.]{1,20})(ms|h|m|s)/g)].filter(([, amount]) => Number(amount) > 0);
  return parts.map(([, amount, unit]) => `${amount} ${unit === 'm' ? 'min' : unit}`).join(' ') || undefined;
}

/** Whether this owner of a field is the reconciler. */
export const isWrittenBy = ({ type }: Parent, owner: Owner): boolean =>
  type.writesAs ? type.writesAs(owner) : owner.manager === type.manager;
