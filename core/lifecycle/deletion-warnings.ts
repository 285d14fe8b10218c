import { type JsonObject, listAt } from '#core/json/value.ts';
import type { Finalizer } from '#core/reconcilers/tool.ts';
import { TOOLS } from '#core/reconcilers/tools.ts';

export function finalizersOf(object: JsonObject): string[] {
  return listAt(object, 'metadata', 'finalizers').filter((name) => typeof name === 'string');
}

const FAR_REACHING: Finalizer[] = [
  ...TOOLS.flatMap(({ finalizers = [] }) => finalizers),
  {
    kind: 'PersistentVolumeClaim',
    finalizer: 'kubernetes.io/pvc-protection',
    warning:
      'A volume and its data go with their PersistentVolumeClaim, unless the reclaim policy is Retain.',
  },
];

/** What a count of the objects that go does not say. */
export function deletionWarnings(going: JsonObject[]): string[] {
  const farReaching = FAR_REACHING.filter(({ kind, finalizer }) =>
    going.some(
      (object) => object.kind === kind && finalizersOf(object).some((name) => name.startsWith(finalizer)),
    ),
  );
  return farReaching.map(({ warning }) => warning);
}
