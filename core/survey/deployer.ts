import type { ObjectRef } from '#core/api/common.ts';
import type { Entry } from '#core/fields/entries.ts';
import { BUNDLE_MANAGER } from '#core/fields/manager-names.ts';
import type { JsonObject } from '#core/json/value.ts';
import { markedTypes } from '#core/reconcilers/chain.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';

/** What applies an object from a source, from which a manual change departs. */
export interface Deployer {
  ref: ObjectRef;
  entries: Entry[];
  /** The last applied manifest on the object is its own. */
  clientSide?: boolean;
}

const deploys = ({ role }: ReconcilerType): boolean => role === 'deployer';

/** A bundle is no reconciler, since it runs only when asked. Its field manager names it. */
function bundleOf(object: JsonObject): Deployer | undefined {
  const entry = writersOf(object).find(
    ({ manager, operation }) => operation === 'Apply' && `${manager}-`.startsWith(`${BUNDLE_MANAGER}-`),
  );
  if (!entry) return undefined;
  const name = entry.manager.slice(BUNDLE_MANAGER.length + 1) || '(unnamed)';
  return { ref: { apiVersion: 'kadastre/v1', kind: 'Bundle', name }, entries: [entry] };
}

/** Takes no request. */
export const mayBeDeployed = (object: JsonObject): boolean =>
  markedTypes(object).some(deploys) || bundleOf(object) !== undefined;

/** The GitOps tool or Helm release among an object's reconcilers, or else its bundle. */
export function deployerOf(object: JsonObject, parents: Parent[]): Deployer | undefined {
  const parent = parents.find(({ type }) => deploys(type));
  if (!parent) return bundleOf(object);
  const entries = writersOf(object).filter((entry) => !entry.subresource && isWrittenBy(parent, entry));
  return { ref: parent.ref, entries, clientSide: parent.type.clientSide };
}
