import type { Problem } from '#core/api/failure.ts';
import { isObject, type Json } from '#core/json/value.ts';
import { MAX_DEPTH, TOO_DEEP } from './limits.ts';
import { resolveKey, resolveScalar } from './resolve-scalar.ts';
import type { SourceNode } from './source-node.ts';
import type { SourceText } from './source-text.ts';
import { NOT_A_KEY } from './syntax-errors.ts';
import type { AliasNode, ListNode, MapNode, SyntaxNode } from './syntax-tree.ts';

type Content = Pick<SourceNode, 'value' | 'children'>;

/** Something that kubectl passes over in silence, though it loses what was typed. */
export type Warning = Required<Pick<Problem, 'line' | 'message'>>;

const NO_CHILDREN: Content['children'] = new Map();
const MAX_WARNINGS = 100;

/** Gives a parsed document the meaning that it has for kubectl. */
export class Resolver {
  readonly warnings: Warning[] = [];
  readonly #source: SourceText;
  readonly #anchors = new Map<string, Json>();

  constructor(source: SourceText) {
    this.#source = source;
  }

  document(root: SyntaxNode): SourceNode {
    return this.#node(root, root.start, 0);
  }

  #node(node: SyntaxNode, start: number, depth: number): SourceNode {
    // An alias inside its own anchor must not find an earlier one of that name.
    if (node.anchor) this.#anchors.delete(node.anchor);
    const { value, children } = this.#content(node, depth);
    if (node.anchor) this.#anchors.set(node.anchor, value);

    const lines = { start: this.#source.lineAt(start), end: this.#source.lineAt(node.end) };
    return { value, children, style: node.style, start, valueStart: node.start, valueEnd: node.end, lines };
  }

  #content(node: SyntaxNode, depth: number): Content {
    if (node.kind === 'scalar') return { value: resolveScalar(node, this.#source), children: NO_CHILDREN };
    if (node.kind === 'alias') return { value: this.#alias(node, depth), children: NO_CHILDREN };
    this.#checkDepth(depth, node.start);
    return node.kind === 'map' ? this.#map(node, depth + 1) : this.#list(node, depth + 1);
  }

  #list({ items }: ListNode, depth: number): Content {
    const children = new Map<string, SourceNode>();
    const value = items.map((item, index) => {
      const child = this.#node(item, item.from, depth);
      children.set(String(index), child);
      return child.value;
    });
    return { value, children: value.length > 0 ? children : NO_CHILDREN };
  }

  #map({ pairs }: MapNode, depth: number): Content {
    if (pairs.length === 0) return { value: {}, children: NO_CHILDREN };
    const entries = new Map<string, Json>();
    const children = new Map<string, SourceNode>();
    for (const [key, value] of pairs) {
      const name = this.#key(key);
      const child = this.#node(value, key.from, depth);
      if (key.kind === 'scalar' && key.plain && name === '<<') {
        // Unlike the YAML specification, kubectl lets a merge replace the keys written before it.
        for (const entry of this.#merged(child)) entries.set(...entry);
        continue;
      }
      const earlier = children.get(name);
      if (earlier) this.#warnOfRepeat(earlier, child);
      // The children stay in the order of the text.
      children.delete(name);
      children.set(name, child);
      entries.set(name, child.value);
    }
    return { value: Object.fromEntries(entries), children };
  }

  #warnOfRepeat(earlier: SourceNode, later: SourceNode): void {
    if (this.warnings.length === MAX_WARNINGS) return;
    const message = `This key is set again on line ${later.lines.start}, so the value here is ignored.`;
    this.warnings.push({ line: earlier.lines.start, message });
  }

  #key(key: SyntaxNode): string {
    const aliased = key.kind === 'alias' ? this.#alias(key, 0) : undefined;
    const name = key.kind === 'scalar' ? resolveKey(key, this.#source) : aliased;
    if (typeof name !== 'string') {
      throw this.#source.failure(key.start, NOT_A_KEY);
    }
    if (key.anchor) this.#anchors.set(key.anchor, name);
    return name;
  }

  /** Of several maps, the first wins. */
  #merged({ value, start }: SourceNode): [string, Json][] {
    const maps = Array.isArray(value) ? value : [value];
    if (!maps.every(isObject)) throw this.#source.failure(start, 'The key << takes a map or a list of maps.');
    const entries = maps.toReversed().flatMap((map) => Object.entries(map));
    // Merges inside merges copy the same entries again.
    this.#source.spend('nodes', 2 * entries.length, start);
    return entries;
  }

  #alias({ name, start }: AliasNode, depth: number): Json {
    const value = this.#anchors.get(name);
    if (value === undefined) {
      throw this.#source.failure(start, 'An alias (*) names no anchor above it. If it is text, quote it.');
    }
    this.#charge(value, depth, start);
    return value;
  }

  /** The value is shared, not copied, but whoever reads the result walks it once for each alias. */
  #charge(value: Json, depth: number, offset: number): void {
    this.#source.spend('nodes', 1, offset);
    if (typeof value === 'string') this.#source.spend('aliased', value.length, offset);
    if (typeof value !== 'object' || value === null) return;
    this.#checkDepth(depth, offset);
    const inside = Array.isArray(value) ? value : Object.entries(value).flat();
    for (const part of inside) this.#charge(part, depth + 1, offset);
  }

  #checkDepth(depth: number, offset: number): void {
    if (depth >= MAX_DEPTH) throw this.#source.failure(offset, TOO_DEEP, 'too-large');
  }
}
