import { groupOf } from '#core/object/identity.ts';
import type { Scope } from './store.ts';

/** A namespace, and an object in it as `group/Kind/name`. What is in no namespace is in "". */
export type ScopeKey = readonly [namespace: string, object?: string];

export function keyOf(scope: Scope): ScopeKey {
  if (!('object' in scope)) return [scope.namespace];
  const { apiVersion, kind, namespace = '', name } = scope.object;
  return [namespace, `${groupOf(apiVersion)}/${kind}/${name}`];
}

export const contains = ([namespace, object]: ScopeKey, inner: ScopeKey): boolean =>
  namespace === inner[0] && (object === undefined || object === inner[1]);
