import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { Failure } from '#core/api/failure.ts';
import { isObject, type Json } from '#core/json/value.ts';
import { LIMIT_MESSAGES, MAX_ALIAS_EXPANSION, MAX_DEPTH } from './limits.ts';
import { resolveKey, resolveScalar } from './resolve-scalar.ts';
import type { SourceNode } from './source-node.ts';
import type { SourceText } from './source-text.ts';

type Content = Pick<SourceNode, 'value' | 'children'>;

const NO_CHILDREN: Content['children'] = new Map();

function styleOf(node: ParsedNode): SourceNode['style'] {
  if (isMap(node) || isSeq(node)) return node.flow || node.srcToken === undefined ? 'flow' : 'block';
  return node.srcToken?.type === 'block-scalar' ? 'block-scalar' : 'scalar';
}

function dashesOf({ srcToken }: YAMLSeq.Parsed): number[] {
  if (srcToken?.type !== 'block-seq') return [];
  const tokens = srcToken.items.flatMap(({ start }) => start);
  return tokens.filter(({ type }) => type === 'seq-item-ind').map(({ offset }) => offset);
}

/** Gives parsed documents the meaning that they have for kubectl. One instance reads one input. */
export class Resolver {
  readonly #source: SourceText;
  readonly #anchors = new Map<string, Json>();
  #expansion = 0;

  constructor(source: SourceText) {
    this.#source = source;
  }

  document(contents: ParsedNode): SourceNode {
    this.#anchors.clear();
    return this.#node(contents, contents.range[0], 0);
  }

  #node(node: ParsedNode, start: number, depth: number): SourceNode {
    // An alias inside its own anchor must not find an earlier one of that name.
    if (node.anchor) this.#anchors.delete(node.anchor);
    const { value, children } = this.#content(node, depth);
    if (node.anchor) this.#anchors.set(node.anchor, value);

    const style = styleOf(node);
    const [valueStart, end] = node.range;
    const last = style === 'block' ? [...children.values()].at(-1) : undefined;
    const valueEnd = last?.valueEnd ?? this.#beforeLineBreak(valueStart, end);
    const lines = { start: this.#source.lineAt(start), end: this.#source.lineAt(valueEnd) };
    return { value, children, style, start, valueStart, valueEnd, lines };
  }

  #beforeLineBreak(start: number, end: number): number {
    const { text } = this.#source;
    if (end === start || text[end - 1] !== '\n') return end;
    return text[end - 2] === '\r' ? end - 2 : end - 1;
  }

  #content(node: ParsedNode, depth: number): Content {
    if (isScalar(node)) return { value: resolveScalar(node, this.#source), children: NO_CHILDREN };
    if (isAlias(node)) return { value: this.#alias(node, depth), children: NO_CHILDREN };
    this.#checkDepth(depth, node.range[0]);
    return isMap(node) ? this.#map(node, depth + 1) : this.#list(node, depth + 1);
  }

  #list(list: YAMLSeq.Parsed, depth: number): Content {
    const dashes = dashesOf(list);
    const items = list.items.map((item, index) => this.#node(item, dashes[index] ?? item.range[0], depth));
    return {
      value: items.map(({ value }) => value),
      children: new Map(items.map((item, index) => [String(index), item])),
    };
  }

  #map(map: YAMLMap.Parsed, depth: number): Content {
    const entries = new Map<string, Json>();
    const children = new Map<string, SourceNode>();
    for (const { key, value } of map.items) {
      const start = key.range[0];
      const name = this.#key(key);
      if (value === null)
        throw this.#source.failure(start, 'A key has no colon, or no space after its colon.');
      const child = this.#node(value, start, depth);
      if (isScalar(key) && key.type === 'PLAIN' && key.source === '<<') {
        // Unlike the YAML specification, kubectl lets a merge replace the keys written before it.
        for (const entry of this.#merged(child)) entries.set(...entry);
        continue;
      }
      const earlier = children.get(name);
      if (earlier) throw repeatedKey(earlier.lines.start, child.lines.start);
      children.set(name, child);
      entries.set(name, child.value);
    }
    return { value: Object.fromEntries(entries), children };
  }

  #key(key: ParsedNode): string {
    const aliased = isAlias(key) ? this.#alias(key, 0) : undefined;
    const name = isScalar(key) ? resolveKey(key, this.#source) : aliased;
    if (typeof name !== 'string') {
      throw this.#source.failure(key.range[0], 'A key must be text. Quote a value that starts with {{.');
    }
    if (key.anchor) this.#anchors.set(key.anchor, name);
    return name;
  }

  /** Of several maps, the first wins. */
  #merged({ value, start }: SourceNode): [string, Json][] {
    const maps = Array.isArray(value) ? value : [value];
    if (!maps.every(isObject)) throw this.#source.failure(start, 'The key << takes a map or a list of maps.');
    return maps.toReversed().flatMap((map) => Object.entries(map));
  }

  #alias({ source: name, range: [offset] }: Alias.Parsed, depth: number): Json {
    const value = this.#anchors.get(name);
    if (value === undefined) {
      throw this.#source.failure(offset, 'An alias (*) names no anchor above it. If it is text, quote it.');
    }
    this.#charge(value, depth, offset);
    return value;
  }

  /** The value is shared, not copied, but whoever reads the result walks it once for each alias. */
  #charge(value: Json, depth: number, offset: number): void {
    this.#expansion += 2 + (typeof value === 'string' ? value.length : 0);
    if (this.#expansion > MAX_ALIAS_EXPANSION) {
      throw this.#source.failure(offset, LIMIT_MESSAGES.aliases, 'too-large');
    }
    if (typeof value !== 'object' || value === null) return;
    this.#checkDepth(depth, offset);
    const inside = Array.isArray(value) ? value : Object.entries(value).flat();
    for (const part of inside) this.#charge(part, depth + 1, offset);
  }

  #checkDepth(depth: number, offset: number): void {
    if (depth >= MAX_DEPTH) throw this.#source.failure(offset, LIMIT_MESSAGES.depth, 'too-large');
  }
}

/** kubectl keeps the last value without a word, which would lose something that was typed. */
function repeatedKey(first: number, second: number): Failure {
  const message = `This key is already set on line ${first}.`;
  const problems = [
    { line: first, message: `This key is set again on line ${second}.` },
    { line: second, message },
  ];
  return new Failure('invalid', `Line ${second}: ${message}`, { problems });
}
