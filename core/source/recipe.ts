import type { Steps } from '#core/json/pointer.ts';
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
  /** Set for a Helm repository. Its commits are then this chart's versions, and its files cannot be edited. */
  chart?: string;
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

/** Where some of a chart's values are written. */
export type ValuesPlace =
  | { in: 'file'; repository: GitSource; file: string }
  /** A field of the reconciler: a map, or YAML as text. */
  | { in: 'map' | 'text'; steps: Steps }
  /** A field of the reconciler that holds the one value at `key`, as `--set` takes it. */
  | { in: 'parameter'; steps: Steps; key: string[] }
  /** `Inputs.values`. */
  | { in: 'release' };

export interface ValuesLayer {
  values: JsonObject;
  /** Absent if they cannot be edited. */
  place?: ValuesPlace;
  /** They are the chart's own, and so the last choice for a change. */
  isDefaults?: boolean;
  maybeSecret?: boolean;
}

export interface Chart {
  /** Later ones win. */
  layers: ValuesLayer[];
  templates: string[];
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
  /** How the user deploys other values by hand, as a sentence. */
  valuesAdvice?: string;
  /** The texts of that chart's templates. */
  templates?(): string[];
  /** The charts that these inputs render. */
  charts?(inputs: Inputs): Promise<Chart[]>;
  /** The reconciler with one more Kustomize patch, which it applies after all others. */
  withPatch?(reconciler: JsonObject, patch: JsonObject): JsonObject;
  /** What else these inputs may change, where no render can show it. As sentences. */
  unrendered?(inputs: Inputs): string[];
  /** Values that came from a Secret. They are shown only where the live object shows them already. */
  secretValues?: string[];
  /** Why the render may not be what the reconciler applies. */
  warnings?: string[];
  /** Set if its next run has inputs that no revision names, as a suspended HelmRelease with new values does. */
  upcoming?: Recipe;
  /** The objects as the reconciler would apply them, with its own marks. */
  render(inputs: Inputs): Promise<JsonObject[]>;
}

/** False for a release, and for a chart from a Helm repository with no values in Git. */
export const isInGit = ({ repositories }: Recipe): boolean => repositories.some(({ chart }) => !chart);

/** One of the repositories that a reconciler builds from. */
export interface Deployed {
  reconciler: JsonObject;
  recipe: Recipe;
  repository: GitSource;
}

/** A file or a folder that a reconciler reads. */
export interface Reading {
  path: string;
  /** If it is a plain folder, those below it are left out. */
  isFlat?: boolean;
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
