export const FLUX_MANAGER = 'kustomize-controller';
export const FLUX_GROUP = 'kustomize.toolkit.fluxcd.io';
export const SOURCE_GROUP = 'source.toolkit.fluxcd.io';
export const REQUESTED_AT = 'reconcile.fluxcd.io/requestedAt';

/** Marks what belongs to the stand-in. On a ConfigMap, it makes that a "Git repository". */
export const STAND_IN_LABEL = 'kadastre/stand-in';
export const STAND_IN_NOTE = "Reconciled by the sandbox's GitOps stand-in, not by Flux";
