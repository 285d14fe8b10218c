import type { BundleFile } from '#core/api/bundle.ts';
import { Failure, isFailure, type Problem } from '#core/api/failure.ts';
import { invalidAt } from '#core/api/invalid-at.ts';
import { fromPointer, type Steps } from '#core/json/pointer.ts';
import { isObject, type Json, type JsonObject, stringAt } from '#core/json/value.ts';
import { newObjectFrom } from '#core/lifecycle/new-object.ts';
import { withoutAssigned } from '#core/object/assigned-fields.ts';
import { uidOf } from '#core/object/identity.ts';
import { withDataOnly } from '#core/secrets/unmask.ts';
import { Budget, BUNDLE_LIMITS } from '#core/yaml/limits.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import type { SourceMap } from '#core/yaml/source-map.ts';
import { failureAt, problemsIn } from './files.ts';
import { hookOf } from './hooks.ts';

export interface BundleDocument {
  manifest: JsonObject;
  source: { file: string; line: number };
  lineNear: (steps: Steps) => number;
  /** What was passed over in reading it, each with its file and line. */
  warnings: string[];
}

const MAX_PROBLEMS = 100;

const GENERATORS: [RegExp, string][] = [
  [
    /(^|[\\/])(kustomization\.ya?ml|Kustomization)$/,
    'a Kustomize folder. Use "kadastre apply -k", or pipe in the output of "kustomize build"',
  ],
  [/(^|[\\/])Chart\.yaml$/, 'a Helm chart. Pipe in the output of "helm template"'],
];

/** The objects of a document. The items of a typed list, such as RoleList, may leave out their kind. */
function objectsIn(value: Json, steps: Steps = []): { value: Json; steps: Steps }[] {
  const kind = stringAt(value, 'kind') ?? '';
  if (!isObject(value) || !kind.endsWith('List') || value.items === undefined) return [{ value, steps }];
  const implied: JsonObject =
    kind === 'List' ? {} : { apiVersion: value.apiVersion ?? null, kind: kind.slice(0, -4) };
  const items = value.items ?? [];
  if (!Array.isArray(items)) return [{ value, steps }];
  return items.flatMap((item, index) =>
    objectsIn(isObject(item) ? { ...implied, ...item } : item, [...steps, 'items', index]),
  );
}

function warningsAt(file: string, source: SourceMap, steps: Steps): string[] {
  const { start = 0, end = 0 } = source.linesOf(steps) ?? {};
  return source.warnings
    .filter(({ line }) => line >= start && line <= end)
    .map(({ line, message }) => `${file}:${line}: ${message}`);
}

function documentOf(file: string, source: SourceMap, value: Json, steps: Steps): BundleDocument {
  const lineNear = (inside: Steps): number => source.lineNear([...steps, ...inside]);
  try {
    const manifest = withDataOnly(newObjectFrom(value));
    // With generateName, each run would make another object, which only a hook wants.
    if (!stringAt(manifest, 'metadata', 'name') && !hookOf(manifest))
      throw invalidAt(['metadata', 'name'], 'metadata.name is required.');
    // A uid shows that this came from a cluster, with what that cluster assigned to it.
    const isCopy = isObject(value) && uidOf(value) !== '';
    return {
      manifest: isCopy ? withoutAssigned(manifest) : manifest,
      source: { file, line: lineNear([]) },
      lineNear,
      warnings: warningsAt(file, source, steps),
    };
  } catch (error) {
    if (!isFailure(error)) throw error;
    const line = lineNear(fromPointer(error.details.problems?.[0]?.pointer ?? ''));
    throw new Failure(error.code, error.message, { problems: [{ line, message: error.message }] });
  }
}

function readFile({ name, text }: BundleFile, budget: Budget): BundleDocument[] {
  return readYamlDocuments(text, budget).flatMap((source) =>
    objectsIn(source.value).map(({ value, steps }) => documentOf(name, source, value, steps)),
  );
}

/** Every object in the files, or one Failure that names each broken file. */
export function readBundle(files: BundleFile[], limits = BUNDLE_LIMITS): BundleDocument[] {
  for (const [pattern, advice] of GENERATORS) {
    const found = files.find(({ name }) => pattern.test(name));
    if (found)
      throw new Failure('invalid', `${found.name} makes this ${advice}, with "kadastre apply -f -".`);
  }
  const problems: Problem[] = [];
  const budget = new Budget(limits);
  const documents = files.flatMap((file) => {
    try {
      return readFile(file, budget);
    } catch (error) {
      if (!isFailure(error)) throw error;
      problems.push(...problemsIn(file.name, error));
      if (error.code === 'too-large') throw failureAt(problems, error.code);
      if (problems.length >= MAX_PROBLEMS) throw failureAt(problems);
      return [];
    }
  });
  if (problems.length > 0) throw failureAt(problems);
  if (documents.length === 0)
    throw new Failure('invalid', 'The input has no objects, so nothing was applied or pruned.');
  return documents;
}
