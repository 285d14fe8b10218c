import { equal, type JsonObject } from '#core/json/value.ts';
import { withEdits } from '#core/source/files.ts';
import type { GitSource, Inputs } from '#core/source/recipe.ts';

export interface FileEdit {
  repository: GitSource;
  path: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

/** A change to what a recipe renders from. */
export interface SourceEdit {
  files: FileEdit[];
  /** The whole reconciler, with its spec changed. That change belongs in the reconciler's own source. */
  reconciler?: JsonObject;
  /** All that is laid over a release's values, as `Inputs.values` is. */
  values?: JsonObject;
}

const isSameRepository = (a: GitSource, b: GitSource): boolean => a.url === b.url && a.ref === b.ref;

export function editedInputs(inputs: Inputs, { files, reconciler, values }: SourceEdit): Inputs {
  return {
    ...inputs,
    reconciler: reconciler ?? inputs.reconciler,
    values: values ?? inputs.values,
    filesOf(repository) {
      const own = files.filter((file) => isSameRepository(file.repository, repository));
      return withEdits(inputs.filesOf(repository), new Map(own.map(({ path, after }) => [path, after])));
    },
  };
}

/** One edit that does both. `later` was made on the result of `earlier`. */
export function combineEdits(earlier: SourceEdit, later: SourceEdit): SourceEdit {
  const files = [...earlier.files];
  for (const file of later.files) {
    const index = files.findIndex(
      ({ repository, path }) => path === file.path && isSameRepository(repository, file.repository),
    );
    if (index < 0) files.push(file);
    else files[index] = { ...file, before: files[index]?.before };
  }
  return {
    files: files.filter(({ before, after }) => !equal(before, after)),
    reconciler: later.reconciler ?? earlier.reconciler,
    values: later.values ?? earlier.values,
  };
}
