import type { Steps } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import type { GitSource, Inputs } from '#core/source/recipe.ts';

/** One source of an Application, ready to be rendered. */
export interface SourceBuild {
  /** With what its `.argocd-source` files override. */
  source: JsonObject;
  /** Where the Application has it. */
  steps: Steps;
  repository: GitSource;
  files: Files;
  folder: string;
  inputs: Inputs;
  /** Fills in `$ARGOCD_APP_NAME` and the like. */
  expand: (text: string) => string;
  /** That of the source that has this `ref`. */
  repositoryOfRef: (ref: string) => GitSource | undefined;
}
