import type { JsonObject } from '#core/json/value.ts';
import type { Files } from './files.ts';

/** A repository as a reconciler names it. */
export interface GitSource {
  url: string;
  /** The branch or tag that it follows. Absent for the default branch. */
  ref?: string;
  /** The commit that it last applied. */
  applied?: string;
  /** The commit that it applies next, where the cluster tells. */
  next?: string;
}

export interface HelmInput {
  chart: { files: Files; folder: string };
  release: string;
  namespace: string;
  /** Later ones win, as with several `--values`. */
  values: JsonObject[];
  /** As `--set`, or `--set-string`. */
  parameters?: { name: string; value: string; asString?: boolean }[];
  /** What `.Capabilities` says that the cluster serves, beside the built-in kinds. */
  apiVersions?: string[];
  kubeVersion?: string;
  isUpgrade?: boolean;
  withHooks?: boolean;
  withCrds?: boolean;
  /** The values may be secret, so a failure must not quote Helm, which may quote them. */
  isSecret?: boolean;
}

/** The real programs. Each works in a scratch folder, on copies of only the files that it needs. */
export interface Programs {
  kustomize(files: Files, folder: string): Promise<JsonObject[]>;
  helm(input: HelmInput): Promise<JsonObject[]>;
}

/** All that a render depends on. Tracing a field and proving an edit each render again, with some of it changed. */
export interface Inputs {
  /** Its spec holds values too: patches, images, variables, a chart's values. */
  reconciler: JsonObject;
  /** The files of one of the recipe's repositories. */
  filesOf(repository: GitSource): Files;
  /** Laid over the recipe's `values`, as by one more `--values`. */
  values?: JsonObject;
  programs: Programs;
}

/** A reconciler's settings that Kustomize does not have. Each is tested on a path such as `spec/targetNamespace`. */
export interface ReconcilerFields {
  /** Scalars that end up in objects. */
  value?: RegExp;
  /** What holds a chart's values, which are traced apart. */
  chart?: RegExp;
}

/** How one reconciler makes its objects from its source. */
export interface Recipe {
  /** As scripts see it: `flux`, `argocd` or `helm`. */
  tool: string;
  /** The first is the one that users think of as the source. A Helm release has none. */
  repositories: GitSource[];
  /** The folder that is built, from the root of the first repository. */
  path?: string;
  /** Changes with whatever else a render depends on, such as a release's revision or a ConfigMap of variables. */
  version: string;
  fields?: ReconcilerFields;
  /** Of a source with no repository, such as a release. */
  revision?: string;
  /** A chart's values that are in no file: its defaults, under those of the release. They may be secret. */
  values?: JsonObject;
  /** The texts of that chart's templates. */
  templates?(): string[];
  /** Values that came from a Secret. They are shown only where the live object shows them already. */
  secretValues?: string[];
  /** Why the render may not be what the reconciler applies. */
  warnings?: string[];
  /** The objects as the reconciler would apply them, with its own marks. */
  render(inputs: Inputs): Promise<JsonObject[]>;
}

export interface Span {
  start: number;
  end: number;
}

/** What sets one value of a rendered object. */
export type Origin =
  /** `span` has the offsets of the value in the file's text, with its quotes. */
  | { repository: GitSource; file: string; line: number; span?: Span; valuesKey?: string }
  /**
   * A field of the reconciler, as a JSON Pointer. The reconciler may have a source of its own. In a field that holds
   * YAML, as a patch does, `innerLine` counts from the start of that text.
   */
  | { reconciler: string; innerLine?: number; valuesKey?: string }
  | { valuesKey: string };

/** By the value's JSON Pointer in the rendered object. */
export type Origins = ReadonlyMap<string, Origin>;
