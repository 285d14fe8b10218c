import { isObject, type Json, listAt, member, stringAt, textsIn } from '#core/json/value.ts';
import { folderOf, resolvePath } from './paths.ts';
import type { ReconcilerFields } from './recipe.ts';
import { writtenIn } from './written.ts';

/** How a Kustomization uses a file, where that is not as a resource. */
export type Role = 'patch' | 'renaming-patch' | 'env' | 'content';

const KUSTOMIZATION = /(^|\/)(kustomization\.ya?ml|Kustomization|\.argocd-source[^/]*\.yaml)$/;

/** Whether a document tells Kustomize what to do, and is not itself an object for the cluster. */
export const isSettings = (file: string, document: Json): boolean =>
  KUSTOMIZATION.test(file) || stringAt(document, 'apiVersion') === 'builtin';

export const roleOfPatch = (entry: Json): Role =>
  Object.values(member(entry, 'options') ?? {}).includes(true) ? 'renaming-patch' : 'patch';

export const isInline = (patch: string): boolean => /\n|^\s*[[{]/.test(patch);

const texts = (values: (Json | undefined)[]): string[] => values.filter((value) => typeof value === 'string');

/** The keys on the way to a field, without what picks the items of lists. */
const keysOnly = (steps: readonly string[]): string =>
  steps.filter((step) => !/^(\d+|\*|)$/.test(step)).join('.');

/** What must be known of a whole source before any part of it is marked. */
export class Usage {
  /** Values by which something is selected. With a mark they would not match. */
  readonly selecting = new Set<string>();
  /** The images that an `images` entry selects. */
  readonly images = new Set<string>();
  readonly #roles = new Map<string, Role>();
  readonly #replaced: { kind: string | undefined; keys: string }[] = [];
  readonly fields: ReconcilerFields;

  constructor(fields: ReconcilerFields = {}) {
    this.fields = fields;
  }

  roleOf(repository: string, file: string): Role | undefined {
    return this.#roles.get(`${repository} ${file}`);
  }

  /** Whether a replacement may write to this field. */
  mayReplace(kind: string, steps: readonly string[]): boolean {
    return this.#replaced.some((target) => (target.kind ?? kind) === kind && target.keys === keysOnly(steps));
  }

  addFile(repository: string, file: string, document: Json): void {
    if (isSettings(file, document)) {
      for (const [path, role] of filesOf(document))
        this.#roles.set(`${repository} ${resolvePath(folderOf(file), path)}`, role);
      if (stringAt(document, 'kind') === 'NamespaceTransformer')
        this.#replaced.push({ kind: undefined, keys: 'metadata.namespace' });
    } else if (!Array.isArray(document) && member(document, 'kind') !== undefined) return;
    this.addSettings(document);
  }

  addSettings(value: Json): void {
    if (typeof value !== 'object' || value === null) return;
    if (isObject(value)) this.#addEntry(value);
    for (const child of Object.values(value)) this.addSettings(child);
  }

  #addEntry(entry: Json): void {
    const select = (words: string[]): void => words.forEach((word) => this.selecting.add(word));
    for (const selector of texts([member(entry, 'labelSelector'), member(entry, 'annotationSelector')]))
      select(selector.split(/[\s,=!()]+/).filter(Boolean));
    if (stringAt(entry, 'op') === 'test') select(textsIn(member(entry, 'value')));

    const targets = texts(listAt(entry, 'fieldPaths'));
    for (const path of [...targets, ...texts([member(entry, 'fieldPath')])])
      select(path.match(/(?<==)[^\]]+/g) ?? []);
    for (const path of targets) {
      const steps = path.replaceAll(/\[[^\]]*=[^\]]*\]|[[\]\\]/g, '').split('.');
      this.#replaced.push({ kind: stringAt(entry, 'select', 'kind'), keys: keysOnly(steps) });
    }

    for (const image of listAt(entry, 'images'))
      this.images.add(
        typeof image === 'string' ? image.replace(/[=:@].*/, '') : (stringAt(image, 'name') ?? ''),
      );
    for (const patch of texts([member(entry, 'patch')]))
      for (const { value } of writtenIn(patch, () => undefined))
        if (Array.isArray(value)) this.addSettings(value);
  }
}

function filesOf(settings: Json): [path: string, role: Role][] {
  const as = (role: Role, paths: (Json | undefined)[]): [string, Role][] =>
    texts(paths)
      .filter((path) => !isInline(path))
      .map((path) => [role === 'content' ? path.replace(/^[^=]*=/, '') : path, role]);
  const patches = [settings, ...listAt(settings, 'patches'), ...listAt(settings, 'patchesJson6902')];
  const generators = [
    settings,
    ...listAt(settings, 'configMapGenerator'),
    ...listAt(settings, 'secretGenerator'),
  ];
  return [
    ...as('patch', [
      ...listAt(settings, 'patchesStrategicMerge'),
      ...listAt(settings, 'patches'),
      ...listAt(settings, 'paths'),
    ]),
    ...patches.flatMap((entry) => as(roleOfPatch(entry), [member(entry, 'path')])),
    ...generators.flatMap((entry) => as('env', [...listAt(entry, 'envs'), member(entry, 'env')])),
    ...generators.flatMap((entry) => as('content', listAt(entry, 'files'))),
  ];
}
