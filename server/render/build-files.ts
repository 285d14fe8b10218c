import { posix } from 'node:path';
import pMap from 'p-map';
import { Failure } from '#core/api/failure.ts';
import { stringifyJson } from '#core/json/text.ts';
import { isObject, type Json, type JsonObject, stringAt } from '#core/json/value.ts';
import type { Files } from '#core/source/files.ts';
import { readKustomization } from '#core/source/kustomization.ts';
import { documentsIn, objectsAmong, refuseEncrypted } from '#core/source/manifests.ts';
import { resolvePath } from '#core/source/paths.ts';
import { Unrenderable } from '#core/source/unrenderable.ts';
import { type OpenRemote, parseRemoteBase, UnconnectedBase } from './remote-base.ts';

const MAX_FILES = 5000;
const MAX_BYTES = 64 * 2 ** 20;
const MAX_DEPTH = 32;

/** The folder of the scratch copy that holds the repository which is built. Remote bases lie beside it. */
export const OWN_FILES = 'source';

/** What a text in a kustomization may name. Each is a method of `BuildFiles`. */
type Reference = 'file' | 'keyedFile' | 'fileOrPatch' | 'fileOrBase' | 'plugins' | 'chart';

/** Where the references are, by key in lower case. A list stands for each of its items. */
interface Places {
  [key: string]: Reference | Places;
}

const GENERATOR: Places = { files: 'keyedFile', envs: 'file', env: 'file' };
const PATH: Places = { path: 'file' };

const IN_KUSTOMIZATION: Places = {
  resources: 'fileOrBase',
  bases: 'fileOrBase',
  components: 'fileOrBase',
  crds: 'file',
  configurations: 'file',
  openapi: PATH,
  patches: PATH,
  patchesjson6902: PATH,
  patchesstrategicmerge: 'fileOrPatch',
  replacements: PATH,
  configmapgenerator: GENERATOR,
  secretgenerator: GENERATOR,
  generators: 'plugins',
  transformers: 'plugins',
  validators: 'plugins',
  helmcharts: { name: 'chart' },
  helmchartinflationgenerator: { chartname: 'chart' },
};

const IN_BUILTIN_PLUGIN: Places = {
  ...GENERATOR,
  ...PATH,
  paths: 'fileOrPatch',
  replacements: PATH,
  targetfilepath: 'file',
};

/** Kustomize matches keys as Go does: in any case, and with `ſ` for `s`. */
const folded = (key: string): string => key.toUpperCase().toLowerCase();

const isInline = (text: string): boolean => /\n|^\s*\{/.test(text);

/** A folder with a kustomization. */
interface Base {
  files: Files;
  /** Where the root of `files` is in the scratch copy. */
  mount: string;
  folder: string;
  /** The bases that led here, as paths in the scratch copy. */
  trail: string[];
}

/** A base that is being copied, with the path of its kustomization. */
type Referrer = Base & { file: string };

interface Helpers {
  openRemote?: OpenRemote;
  /** Builds a folder of plugin settings, which can be checked only in their final form. */
  build(copy: BuildFiles, folder: string): Promise<JsonObject[]>;
}

/**
 * The files that one build needs, found by following its kustomizations. Kustomize would read any path and fetch any
 * URL, so it never sees a kustomization as it was written: it gets one in which every reference leads to a file here.
 */
export class BuildFiles {
  /** By path in the scratch copy. */
  readonly contents = new Map<string, Uint8Array | string>();
  readonly #helpers: Helpers;
  readonly #added = new Set<string>();
  readonly #mounts = new Map<string, string>();
  #bytes = 0;
  #extracted = 0;

  constructor(helpers: Helpers) {
    this.#helpers = helpers;
  }

  /** Adds a folder and all that it refers to, and gives its path in the scratch copy. */
  add(files: Files, folder: string): Promise<string> {
    return this.#base({ files, mount: OWN_FILES, folder: resolvePath('', folder), trail: [] });
  }

  async #base(base: Base, namedBy?: string): Promise<string> {
    const { files, mount, folder, trail } = base;
    const place = posix.join(mount, folder);
    if (trail.includes(place) || trail.length > MAX_DEPTH)
      throw new Failure('invalid', `${namedBy} builds on ${folder || '.'} in a circle. Correct it in Git.`);
    if (this.#added.has(place)) return place;
    this.#added.add(place);

    const found = await readKustomization(files, folder);
    if (!found) {
      throw namedBy
        ? missing(namedBy, `${folder}, which is neither a file nor a folder with a kustomization,`)
        : new Failure('invalid', `There is no kustomization in ${folder || 'the root'} at this revision.`);
    }
    const from = { ...base, file: found.path, trail: [...trail, place] };
    const content = await this.#follow(found.content, IN_KUSTOMIZATION, from);
    this.#keep(posix.join(mount, found.path), stringifyJson(content));
    return place;
  }

  /** The value with each reference in it copied, and pointing to the copy. */
  async #follow(value: Json, places: Reference | Places, from: Referrer): Promise<Json> {
    if (places === 'plugins') return Array.isArray(value) ? this.#plugins(value, from) : value;
    if (Array.isArray(value))
      return pMap(value, (item) => this.#follow(item, places, from), { concurrency: 8 });
    if (typeof places === 'string')
      return typeof value === 'string' && value !== '' ? this.#reference(places, value, from) : value;
    // An old form of `patches` lists paths.
    if (typeof value === 'string') return this.#follow(value, 'fileOrPatch', from);
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(async ([key, child]) => {
      const inner = Object.hasOwn(places, folded(key)) ? places[folded(key)] : undefined;
      return [key, inner ? await this.#follow(child, inner, from) : child] as const;
    });
    return Object.fromEntries(await Promise.all(entries));
  }

  async #reference(kind: Exclude<Reference, 'plugins'>, text: string, from: Referrer): Promise<string> {
    switch (kind) {
      case 'file':
        return this.#file(text, from);
      case 'keyedFile': {
        const start = text.indexOf('=') + 1;
        return text.slice(0, start) + (await this.#file(text.slice(start), from));
      }
      case 'fileOrPatch':
        return isInline(text) ? this.#extract(text, from) : this.#file(text, from);
      case 'fileOrBase': {
        const remote = await this.#remote(text, from);
        const file = remote ? undefined : await this.#copy(text, from);
        const base = remote ?? { ...from, folder: resolvePath(from.folder, text) };
        return file ?? pathFrom(from, await this.#base(base, from.file));
      }
      case 'chart':
        throw cannotRun(from, `the Helm chart ${text} through a plugin`);
    }
  }

  async #file(reference: string, from: Referrer): Promise<string> {
    if (parseRemoteBase(reference)) throw download(from);
    const copy = await this.#copy(reference, from);
    if (!copy) throw missing(from.file, resolvePath(from.folder, reference));
    return copy;
  }

  async #copy(reference: string, from: Referrer): Promise<string | undefined> {
    const path = resolvePath(from.folder, reference);
    const bytes = await from.files.read(path);
    if (!bytes) return undefined;
    refuseEncrypted(path, bytes);
    const place = posix.join(from.mount, path);
    if (!this.contents.has(place)) this.#keep(place, bytes);
    return pathFrom(from, place);
  }

  /** Kustomize takes inline text that it cannot parse for a path, so such text gets a file. */
  #extract(text: string, from: Referrer): string {
    const place = `inline/${(this.#extracted += 1)}.yaml`;
    this.#keep(place, text);
    return pathFrom(from, place);
  }

  async #remote(reference: string, from: Referrer): Promise<Base | undefined> {
    const remote = parseRemoteBase(reference);
    if (!remote) return undefined;
    const { url, ref, folder } = remote;
    if (/\.(ya?ml|json)$/.test(folder || url)) throw download(from);
    const files = await this.#helpers.openRemote?.(url, ref);
    if (!files) throw new UnconnectedBase(from.file, url);
    const key = JSON.stringify([url, ref]);
    const mount = this.#mounts.get(key) ?? `remote-${this.#mounts.size + 1}`;
    this.#mounts.set(key, mount);
    return { files, mount, folder, trail: from.trail };
  }

  /** Only those built into Kustomize are allowed. It runs the inline ones first. */
  async #plugins(entries: Json[], from: Referrer): Promise<string[]> {
    const texts = entries.filter((entry) => typeof entry === 'string');
    const ordered = [...texts.filter(isInline), ...texts.filter((text) => !isInline(text))];
    const plugins = await pMap(ordered, (text) => this.#pluginSettings(text, from), { concurrency: 1 });
    return pMap(plugins.flat(), async (plugin) => {
      const kind = stringAt(plugin, 'kind') ?? '';
      if (plugin.apiVersion !== 'builtin' || /^Helm|List$/.test(kind))
        throw cannotRun(from, `the plugin ${kind}`);
      return this.#extract(stringifyJson(await this.#follow(plugin, IN_BUILTIN_PLUGIN, from)), from);
    });
  }

  async #pluginSettings(entry: string, from: Referrer): Promise<JsonObject[]> {
    if (isInline(entry)) return objectsAmong(documentsIn(from.file, entry));
    const base = (await this.#remote(entry, from)) ?? { ...from, folder: resolvePath(from.folder, entry) };
    const bytes = await base.files.read(base.folder);
    if (bytes) return objectsAmong(documentsIn(base.folder, bytes));
    const copy = new BuildFiles(this.#helpers);
    return this.#helpers.build(copy, await copy.#base(base, from.file));
  }

  #keep(place: string, content: Uint8Array | string): void {
    this.contents.set(place, content);
    this.#bytes += content.length;
    if (this.contents.size <= MAX_FILES && this.#bytes <= MAX_BYTES) return;
    const limit = `${MAX_FILES.toLocaleString('en')} files or ${MAX_BYTES / 2 ** 20} MiB`;
    throw new Failure('too-large', `This build reads more than the limit of ${limit}.`);
  }
}

/** With `./` in front, no path can be taken for a URL. */
const pathFrom = ({ mount, folder }: Base, place: string): string =>
  `./${posix.relative(`/${mount}/${folder}`, `/${place}`)}`;

const missing = (file: string, what: string): Failure =>
  new Failure(
    'invalid',
    `${file} needs ${what} and the repository lacks that at this revision. Correct it in Git.`,
  );

const download = ({ file }: Referrer): Failure =>
  new Unrenderable(
    'invalid',
    `${file} names a file by its URL, and Kadastre downloads none. Commit a copy of that file.`,
  );

const cannotRun = ({ file }: Referrer, what: string): Failure =>
  new Unrenderable(
    'invalid',
    `${file} uses ${what}, and Kadastre runs no plugins. Build it yourself to see what it sets.`,
  );
