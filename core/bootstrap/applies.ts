import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { groupOf } from '#core/object/identity.ts';

export const CORE_GROUP = 'cluster.x-k8s.io';

export const isCore = ({ apiVersion, kind }: KindRef, ...kinds: string[]): boolean =>
  groupOf(apiVersion) === CORE_GROUP && kinds.includes(kind);

export const isMachine = (ref: KindRef): boolean => isCore(ref, 'Machine', 'MachinePool');

export const isCrd = ({ apiVersion, kind }: KindRef): boolean =>
  kind === 'CustomResourceDefinition' && groupOf(apiVersion) === 'apiextensions.k8s.io';

/**
 * Whether the bootstrap contract concerns an object, from its name and its text alone. A provider may use any
 * group and may have forgotten its label, so one match is enough.
 */
export function concernsBootstrap(ref: ObjectRef, text: string): boolean {
  const group = isCrd(ref) ? ref.name.slice(ref.name.indexOf('.') + 1) : groupOf(ref.apiVersion);
  if (group === CORE_GROUP) return isMachine(ref) || isCore(ref, 'Cluster');
  if (!group.includes('.') || ref.kind.endsWith('Template')) return false;
  const namedSo = isCrd(ref) ? /^[^.]*config(template)?s\./.test(ref.name) : ref.kind.endsWith('Config');
  return (
    group.startsWith('bootstrap.') ||
    (namedSo && /(?<![\w.])cluster\.x-k8s\.io\//.test(text)) ||
    (/\bdataSecretName"?:/.test(text) && !/\bconfigRef"?:/.test(text))
  );
}
