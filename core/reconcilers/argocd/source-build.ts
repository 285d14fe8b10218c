import type { JsonObject } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import type { Inputs } from '#core/source/recipe.ts';

/** One source of an Application, ready to be rendered. */
export interface SourceBuild {
  /** With what its `.argocd-source` files override. */
  source: JsonObject;
  files: Files;
  folder: string;
  inputs: Inputs;
  /** Fills in `$ARGOCD_APP_NAME` and the like. */
  expand: (text: string) => string;
  /** The files of the source that has this `ref`. */
  filesOfRef: (ref: string) => Files | undefined;
}
