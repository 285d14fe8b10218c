// None starts with "kubectl": Flux takes such managers over.
export const EDIT_MANAGER = 'kadastre-edit';
export const PAUSE_MANAGER = 'kadastre-pause';
/** Used in dry runs only, so that the server shows which fields a write sets. */
export const PROBE_MANAGER = 'kadastre-probe';
