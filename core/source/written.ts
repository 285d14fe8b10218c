import { isObject, type Json } from '#core/json/value.ts';
import { toPointer, type Steps } from '#core/json/pointer.ts';
import { Budget, BUNDLE_LIMITS } from '#core/yaml/limits.ts';
import { parseDocuments } from '#core/yaml/parse.ts';
import { resolveScalar } from '#core/yaml/resolve-scalar.ts';
import { SourceText } from '#core/yaml/source-text.ts';
import type { MapNode, ScalarNode, SyntaxNode } from '#core/yaml/syntax-tree.ts';
import type { Origin } from './recipe.ts';

/** The origin of what is written on this line of a text, between these offsets. */
export type Locate = (line: number, start: number, end: number) => Origin | undefined;

/** A value whose every part knows where it is written. What an alias brings in is written at its anchor. */
export interface Written {
  value: Json;
  origin: Origin | undefined;
  /** By key or position. */
  children: ReadonlyMap<string, Written>;
  /** For text, which may be YAML itself, as an inline patch is. */
  locateInside?: Locate;
}

const NO_CHILDREN: Written['children'] = new Map();

export const itemsOf = (parent: Written | undefined): Written[] => [...(parent?.children.values() ?? [])];

/** The reconciler's own fields. */
export function writtenInReconciler(value: Json, steps: Steps = []): Written {
  const reconciler = toPointer(steps);
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return {
    value,
    origin: { reconciler },
    children: new Map(entries.map(([key, child]) => [key, writtenInReconciler(child, [...steps, key])])),
    locateInside: (innerLine) => ({ reconciler, innerLine }),
  };
}

/** The documents of a text. None if it is not YAML, or is past the limits. */
export function writtenIn(text: string, locate: Locate): Written[] {
  try {
    const source = new SourceText(text, new Budget(BUNDLE_LIMITS));
    return parseDocuments(source)
      .map((root) => new Reader(source, locate).read(root))
      .filter(({ value }) => value !== null);
  } catch {
    return [];
  }
}

/** Reads as Kustomize does where that is not as kubectl does: `yes` is text, and a merge replaces no key. */
class Reader {
  readonly #anchors = new Map<string, Written>();
  readonly #source: SourceText;
  readonly #locate: Locate;

  constructor(source: SourceText, locate: Locate) {
    this.#source = source;
    this.#locate = locate;
  }

  read(node: SyntaxNode): Written {
    const written = this.#content(node);
    if (node.anchor) this.#anchors.set(node.anchor, written);
    return written;
  }

  #content(node: SyntaxNode): Written {
    if (node.kind === 'alias') {
      const anchored = this.#anchors.get(node.name);
      if (!anchored) throw this.#source.failure(node.start, 'An alias names no anchor.');
      this.#charge(anchored);
      return anchored;
    }
    const origin = this.#locate(this.#source.lineAt(node.start), node.start, node.end);
    if (node.kind === 'scalar') {
      const typed = resolveScalar(node, this.#source);
      const value = typeof typed === 'boolean' && !/^(true|false)$/i.test(node.text) ? node.text : typed;
      return { value, origin, children: NO_CHILDREN, locateInside: (...at) => this.#inside(node, ...at) };
    }
    if (node.kind === 'list') {
      const items = node.items.map((item) => this.read(item));
      const children = new Map(items.map((item, index) => [String(index), item]));
      return { value: items.map(({ value }) => value), origin, children };
    }
    const children = this.#entries(node);
    return {
      value: Object.fromEntries([...children].map(([key, { value }]) => [key, value])),
      origin,
      children,
    };
  }

  #entries({ pairs }: MapNode): Map<string, Written> {
    const entries = new Map<string, Written>();
    for (const [keyNode, valueNode] of pairs) {
      const [key, child] = [this.read(keyNode).value, this.read(valueNode)];
      if (key !== '<<') {
        entries.set(keyNode.kind === 'scalar' ? keyNode.text : (key as string), child);
        continue;
      }
      for (const map of isObject(child.value) ? [child] : itemsOf(child))
        for (const [name, merged] of map.children) if (!entries.has(name)) entries.set(name, merged);
    }
    return entries;
  }

  /** Whoever reads the result walks an anchor once for each alias. */
  #charge(written: Written): void {
    this.#source.spend('nodes', 1, 0);
    if (typeof written.value === 'string') this.#source.spend('aliased', written.value.length, 0);
    for (const child of written.children.values()) this.#charge(child);
  }

  /** Only a literal block keeps its lines. In other text the place is certain only if it is all on one line. */
  #inside(node: ScalarNode, line: number, start: number, end: number): Origin | undefined {
    const source = this.#source;
    const first = source.lineAt(node.start);
    if (source.text[node.start] !== '|')
      return first === source.lineAt(node.end) ? this.#locate(first, node.start, node.end) : undefined;
    // Lines lose only their indentation, so an offset is as far from its line's end in both texts.
    const outer = (offset: number): number => {
      const lines = node.text.slice(0, offset).split('\n').length;
      let lineEnd = source.text.indexOf('\n', node.start);
      for (let passed = 0; passed < lines; passed++) lineEnd = source.text.indexOf('\n', lineEnd + 1);
      const rest = `${node.text}\n`.indexOf('\n', offset) - offset;
      return lineEnd - rest - (source.text[lineEnd - 1] === '\r' ? 1 : 0);
    };
    return this.#locate(first + line, outer(start), outer(end));
  }
}
