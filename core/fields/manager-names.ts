// None starts with "kubectl": Flux takes such managers over.
export const EDIT_MANAGER = 'kadastre-edit';
export const PAUSE_MANAGER = 'kadastre-pause';
/** A named bundle adds its name, after a dash. */
export const BUNDLE_MANAGER = 'kadastre-bundle';
export const KEEP_MANAGER = 'kadastre-keep';
