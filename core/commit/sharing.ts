import { isFailure } from '#core/api/failure.ts';
import { isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { RECONCILER_TYPES, reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { type Files, isInFolder } from '#core/source/files.ts';
import { KUSTOMIZATION_NAMES } from '#core/source/kustomization.ts';
import { documentsIn, objectsAmong } from '#core/source/manifests.ts';
import { baseNameOf, folderOf, resolvePath } from '#core/source/paths.ts';
import type { Deployed, Reading } from '#core/source/recipe.ts';
import { listOf } from '#core/words.ts';

/** Another deployment in the same repository. */
export interface User {
  /** The folder of an overlay, or a reconciler and where it is declared. */
  name: string;
  /** Set for an overlay, which Kustomize can build to show what changes. */
  folder?: string;
}

const RECONCILER_KINDS = RECONCILER_TYPES.flatMap(({ reads, kinds }) =>
  reads ? kinds.map(({ kind }) => kind) : [],
);

/** What a broken file, or a path that leaves the repository, refers to is not known. It builds nothing either. */
function passOver(error: unknown): undefined {
  if (!isFailure(error, 'invalid', 'too-large')) throw error;
}

function unlessInvalid<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    return passOver(error);
  }
}

/** All that may be a path. One that leads nowhere does no harm, so this need not know each setting. */
function referencesIn(value: Json, key = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => referencesIn(item, 'path'));
  if (isObject(value)) return Object.entries(value).flatMap(([name, child]) => referencesIn(child, name));
  return typeof value === 'string' && /(path|^env|file)$/i.test(key) ? [value.replace(/^[^=]*=/, '')] : [];
}

/** The files of a repository, and which of them each folder is built from. */
class Layout {
  readonly paths: Set<string>;
  /** The path of each kustomization, by its folder. */
  readonly kustomizations = new Map<string, string>();
  readonly #files: Files;
  readonly #documents = new Map<string, JsonObject[]>();

  constructor(files: Files, paths: string[]) {
    this.#files = files;
    this.paths = new Set(paths);
    for (const path of paths)
      if (KUSTOMIZATION_NAMES.includes(baseNameOf(path))) this.kustomizations.set(folderOf(path), path);
  }

  /** Keeps the documents that tell what is built: kustomizations, the settings of their plugins, and reconcilers. */
  async read(): Promise<void> {
    const telling = new RegExp(`\\b(builtin|${RECONCILER_KINDS.join('|')})\\b`);
    for (const path of this.paths) {
      const isKustomization = KUSTOMIZATION_NAMES.includes(baseNameOf(path));
      if (!isKustomization && !/\.ya?ml$/.test(path)) continue;
      const bytes = await this.#files.read(path).catch(passOver);
      if (bytes && (isKustomization || telling.test(new TextDecoder().decode(bytes))))
        this.#documents.set(path, unlessInvalid(() => objectsAmong(documentsIn(path, bytes))) ?? []);
    }
  }

  get reconcilers(): { object: JsonObject; path: string }[] {
    return [...this.#documents].flatMap(([path, objects]) =>
      objects.filter((object) => reconcilerTypeOf(refOf(object))?.reads).map((object) => ({ object, path })),
    );
  }

  isComponent(folder: string): boolean {
    return this.#documents.get(this.kustomizations.get(folder) ?? '')?.[0]?.kind === 'Component';
  }

  #referencesOf(folder: string, file: string): string[] {
    const named = (settings: Json[]): string[] =>
      referencesIn(settings).flatMap((text) => unlessInvalid(() => resolvePath(folder, text)) ?? []);
    const direct = named(this.#documents.get(file) ?? []);
    const plugins = direct
      .flatMap((path) => this.#documents.get(path) ?? [])
      .filter(({ apiVersion }) => apiVersion === 'builtin');
    return [file, ...direct, ...named(plugins)].filter(
      (path) => this.paths.has(path) || this.kustomizations.has(path),
    );
  }

  async #contentsOf({ path, isFlat }: Reading): Promise<string[]> {
    const kustomization = this.kustomizations.get(path);
    if (kustomization) return this.#referencesOf(path, kustomization);
    if (this.paths.has(path)) return [(await this.#files.realPath?.(path).catch(passOver)) ?? path];
    // Of a chart's files of values, each deployment names its own.
    if (this.paths.has(resolvePath(path, 'Chart.yaml'))) return [resolvePath(path, 'values.yaml')];
    if (isFlat) return [...this.paths].filter((file) => folderOf(file) === path);
    const bases = [...this.kustomizations.keys()].filter((folder) => isInFolder(folder, path));
    const isLoose = (file: string): boolean =>
      isInFolder(file, path) && !bases.some((base) => isInFolder(file, base));
    return [...[...this.paths].filter(isLoose), ...bases];
  }

  /** Every file and folder that is read in the end. */
  async reach(readings: Reading[]): Promise<Set<string>> {
    const queue = [...readings];
    const reached = new Set(readings.map(({ path }) => path));
    for (const reading of queue) {
      for (const path of await this.#contentsOf(reading)) {
        if (!reached.has(path)) queue.push({ path });
        reached.add(path);
      }
    }
    return reached;
  }
}

/**
 * Finds what else is built from each file: every kustomization that is no part of our own build, and every other
 * reconciler that the repository declares. One that is declared elsewhere is known only by its overlay.
 */
export async function findUsers(files: Files, own: Deployed): Promise<(path: string) => User[]> {
  const layout = new Layout(files, await files.list(''));
  await layout.read();
  const readingsOf = (reconciler: JsonObject): Reading[] =>
    unlessInvalid(() => reconcilerTypeOf(refOf(reconciler))?.reads?.(reconciler, own)) ?? [];
  const ownReadings = readingsOf(own.reconciler);
  const ours = await layout.reach(ownReadings);

  const users: (User & { reached: Set<string> })[] = [];
  for (const folder of layout.kustomizations.keys()) {
    if (ours.has(folder) || layout.isComponent(folder)) continue;
    users.push({
      name: folder || "the repository's root",
      folder,
      reached: await layout.reach([{ path: folder }]),
    });
  }
  const isLikeOurs = ({ object }: { object: JsonObject }): boolean =>
    nameOf(refOf(object)) === nameOf(refOf(own.reconciler)) &&
    readingsOf(object)[0]?.path === ownReadings[0]?.path;
  for (const { object, path } of layout.reconcilers.filter((each) => !isLikeOurs(each))) {
    users.push({
      name: `${nameOf(refOf(object))} in ${path}`,
      reached: await layout.reach(readingsOf(object)),
    });
  }
  // One of these is our own, and nothing tells which.
  const twins = layout.reconcilers.filter(isLikeOurs);
  if (twins.length > 1) {
    const reached = await Promise.all(twins.map(({ object }) => layout.reach(readingsOf(object))));
    const name = `each ${nameOf(refOf(own.reconciler))} in ${listOf([...new Set(twins.map(({ path }) => path))])}`;
    const common = [...ours].filter((path) => reached.filter((each) => each.has(path)).length > 1);
    users.push({ name, reached: new Set(common) });
  }
  return (path) =>
    users.filter(({ reached }) => reached.has(path)).map(({ name, folder }) => ({ name, folder }));
}
