import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import { isObject, type Json, type JsonObject, listAt, member, stringAt } from '#core/json/value.ts';
import { Marks } from './marks.ts';
import type { Origin } from './recipe.ts';
import { shadowKey, Shadows } from './shadows.ts';
import { type Role, roleOfPatch, type Usage } from './usage.ts';
import { itemsOf, type Locate, type Written, writtenIn } from './written.ts';

type Path = readonly string[];

/** Of those that a list's item has, the first is the one by which a strategic merge finds it. */
const MERGE_KEYS = ['containerPort', 'port', 'mountPath', 'devicePath', 'ip', 'topologyKey', 'name'];
const SECOND_MERGE_KEYS = ['protocol', 'whenUnsatisfiable'];

const IDENTITY = /^(apiVersion|kind|metadata\/(name|namespace))$/;
/** Fields by which Kustomize follows one object to another, and annotations that steer it or a reconciler. */
const JOINING =
  /(^|\/)(apiVersion|apiGroup|kind|name|\w+Name|(metadata|service|subjects\/[\d-]+)\/namespace)$|(config\.k\w+\.io|fluxcd\.io|argoproj\.io|helm\.sh)\/[^/]+$/;
/** Lists whose items join by their value, and have no map to hold a shadow. */
const JOINING_ITEM = /(^|\/)(resourceNames|finalizers)\/[\d-]+$/;

/** Kustomize's settings whose values end up in objects. A reconciler may have them too, and its recipe names any others. */
const SETTINGS = {
  pairs: /(^|\/)(commonLabels|commonAnnotations|labels|annotations|pairs)$/,
  value:
    /(^|\/)((images\/\d+|imageTag)\/(newTag|digest|tagSuffix)|(replicas\/\d+|replica)\/count|Generator\/\d+\/type)$/,
  newName: /(^|\/)(images\/\d+|imageTag)\/newName$/,
  image: /(^|\/)images\/\d+$/,
  literal: /(^|\/)literals\/\d+$/,
  patch: /(^|\/)(patch|patchesStrategicMerge\/\d+)$/,
};

const isLeaf = ({ children }: Written): boolean => children.size === 0;

/** As JSON, which every reader of YAML takes. */
export const textOf = (documents: Json[]): string =>
  documents.map((document) => `${documents.length > 1 ? '---\n' : ''}${stringifyJson(document)}\n`).join('');

/** Makes marked copies of the parts of a source. They are only rendered, so their layout is not kept. */
export class Marker {
  readonly marks: Marks<Origin | undefined>;
  readonly shadows = new Shadows();
  readonly #usage: Usage;
  readonly #hasShadows: boolean;

  /** Shadows tell the last writer only if all of them are there, so they are on or off together. */
  constructor(usage: Usage, isOn: (index: number) => boolean) {
    this.#usage = usage;
    this.#hasShadows = isOn(0);
    this.marks = new Marks((index) => isOn(index + 1));
  }

  /** How many things `isOn` has decided. With nothing to mark there is no need to render. */
  get size(): number {
    return this.marks.size > 0 || this.shadows.size > 0 ? this.marks.size + 1 : 0;
  }

  /** An object, a strategic merge patch or a JSON patch. */
  document(document: Written, role?: Role): Json {
    if (!Array.isArray(document.value)) return this.#field(document, [], role);
    return itemsOf(document).flatMap((operation) => this.#operation(operation));
  }

  /** A generator's file, which is one value. */
  content(text: string, locate: Locate): string {
    return String(this.marks.add(text, locate(1, 0, text.length)));
  }

  /** A generator's file of `KEY=value` lines. */
  env(text: string, locate: Locate): string {
    let [line, counted] = [1, 0];
    return text.replaceAll(/^([ \t]*[^#\s=]+=)(.*)/gm, (_, key: string, value: string, at: number) => {
      line += text.slice(counted, at).split('\n').length - 1;
      counted = at;
      const start = at + key.length;
      return key + String(this.marks.add(value, locate(line, start, start + value.length)));
    });
  }

  /** A kustomization file. Its namespace and its generators' names get their shadows by patches. */
  kustomization(document: Written): Json {
    const marked = this.settings(document);
    if (!this.#hasShadows || !isObject(marked) || marked.apiVersion === 'builtin') return marked;
    const patchFor = (target: JsonObject, key: string, written: Written | undefined): Json[] => {
      if (!written?.value) return [];
      const [name, value] = this.shadows.add(key, written);
      return [{ target, patch: stringifyJson([{ op: 'add', path: `/metadata/${name}`, value }]) }];
    };
    const namesOf = (kind: string, key: string): Json[] =>
      itemsOf(document.children.get(key))
        .filter(({ value }) => (stringAt(value, 'behavior') ?? 'create') === 'create')
        .flatMap(({ value, children }) =>
          patchFor({ kind, name: stringAt(value, 'name') ?? '' }, 'name', children.get('name')),
        );
    const [names, namespace] = [
      [...namesOf('ConfigMap', 'configMapGenerator'), ...namesOf('Secret', 'secretGenerator')],
      patchFor({ name: '.*' }, 'namespace', document.children.get('namespace')),
    ];
    if (names.length + namespace.length === 0) return marked;
    return { ...marked, patches: [...names, ...listAt(marked, 'patches'), ...namespace] };
  }

  /** Marks only what is known to be a value: the rest of the settings are paths and switches. */
  settings(written: Written, path: Path = [], parent: Json = null): Json {
    const { value, origin } = written;
    const at = path.join('/');
    const { fields } = this.#usage;
    if (fields.chart?.test(at) || path[0] === 'metadata') return value;
    if (isObject(value) && SETTINGS.pairs.test(at)) return this.#field(written, ['labels']);
    if (typeof value === 'object')
      return this.#copy(written, (child, key) => this.settings(child, [...path, key], value));
    if ((SETTINGS.value.test(at) || fields.value?.test(at)) && value !== '')
      return this.#setting(value, written);
    if (typeof value !== 'string' || value === '') return value;
    if (SETTINGS.newName.test(at) && !this.#usage.images.has(value)) return this.marks.add(value, origin);
    if (SETTINGS.image.test(at) && !value.endsWith('*')) return this.marks.add(value, origin);
    if (SETTINGS.literal.test(at)) {
      const quote = /^[^=]*=(["']).*\1$/s.exec(value)?.[1] ?? '';
      return String(this.marks.add(value.slice(0, value.length - quote.length), origin)) + quote;
    }
    if (!SETTINGS.patch.test(at) || !written.locateInside) return value;
    const documents = writtenIn(value, written.locateInside);
    if (documents.every(isLeaf)) return value;
    return textOf(documents.map((document) => this.document(document, roleOfPatch(parent))));
  }

  /** A reconciler may take a count as text, and read it as a number. */
  #setting(value: string | number | bigint | boolean, { origin }: Written): Json {
    const isCount = typeof value === 'string' && /^[1-9]\d{0,8}$/.test(value);
    return isCount ? String(this.marks.add(Number(value), origin)) : this.marks.add(value, origin);
  }

  #copy({ value, children }: Written, copyOf: (child: Written, key: string) => Json): Json {
    if (children.size === 0) return value;
    const entries = [...children].map(([key, child]): [string, Json] => [key, copyOf(child, key)]);
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }

  #field(written: Written, path: Path, role?: Role): Json {
    const { value, origin, children } = written;
    if (typeof value !== 'object') {
      if (JOINING_ITEM.test(path.join('/')) || this.#usage.selecting.has(String(value))) return value;
      const isImage = typeof value === 'string' && path.at(-1) === 'image';
      return isImage ? this.marks.addToImage(value, origin) : this.marks.add(value, origin);
    }
    if (!isObject(value))
      return this.#copy(written, (item, index) => this.#field(item, [...path, index], role));

    const isItem = /^(\d+|-)$/.test(path.at(-1) ?? '');
    const mergeKeys = isItem ? [MERGE_KEYS.find((key) => children.has(key)), ...SECOND_MERGE_KEYS] : [];
    const entries = [...children].flatMap(([key, child]): [string, Json][] => {
      const inner = [...path, key];
      const unmarked: [string, Json] = [key, child.value];
      const onlySelects = IDENTITY.test(inner.join('/')) && role === 'patch';
      if (key.startsWith('$') || onlySelects) return [unmarked];
      const isMergeKey = mergeKeys.includes(key) && isLeaf(child);
      if (!isMergeKey && !this.#mustStay(child, inner)) return [[key, this.#field(child, inner, role)]];
      // A null in a patch deletes its field, and must not leave a map behind that holds only a shadow.
      if (!this.#hasShadows || (role && child.value === null)) return [unmarked];
      return [unmarked, this.shadows.add(key, child, isMergeKey && role !== undefined)];
    });
    return Object.fromEntries(entries);
  }

  #mustStay(written: Written, path: Path): boolean {
    const { value } = written;
    if (typeof value === 'object') return isLeaf(written);
    return JOINING.test(path.join('/')) || this.#usage.selecting.has(String(value));
  }

  /** A JSON patch's operation. One that writes what must stay is followed by one that writes its shadow. */
  #operation({ value: operation, children }: Written): Json[] {
    const [op, written] = [stringAt(operation, 'op'), children.get('value')];
    if (!isObject(operation) || op === 'test' || op === 'remove') return [operation];
    const path = fromPointer(stringAt(operation, 'path') ?? '');
    const key = path.at(-1) ?? '';
    const isInMap = !/^(\d*|-)$/.test(key);
    const isMergeKey = [...MERGE_KEYS, ...SECOND_MERGE_KEYS].includes(key);
    if (written && !(isInMap && (this.#mustStay(written, path) || (isMergeKey && isLeaf(written)))))
      return [{ ...operation, value: this.#field(written, path) }];
    if (!isInMap || !this.#hasShadows || (!written && member(operation, 'from') === undefined))
      return [operation];
    const [, value] = this.shadows.add(
      key,
      written ?? { value: null, origin: undefined, children: new Map() },
    );
    return [operation, { op: 'add', path: toPointer([...path.slice(0, -1), shadowKey(key)]), value }];
  }
}
