import { type JsonObject, listAt } from '#core/json/value.ts';

export function finalizersOf(object: JsonObject): string[] {
  return listAt(object, 'metadata', 'finalizers').filter((name) => typeof name === 'string');
}

/** Finalizers whose work reaches further than any list of objects shows, by the start of their names. */
const FAR_REACHING: { kind: string; finalizer: string; warning: string }[] = [
  {
    kind: 'HelmRelease',
    finalizer: 'finalizers.fluxcd.io',
    warning:
      'Flux uninstalls the release of a HelmRelease that is not suspended. Its objects are not listed here.',
  },
  {
    kind: 'Application',
    finalizer: 'resources-finalizer.argocd.argoproj.io',
    warning: 'Argo CD deletes what an Application deployed. Those objects are not listed here.',
  },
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
