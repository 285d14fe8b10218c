import type { SourceNode } from './source-node.ts';
import type { SourceText } from './source-text.ts';
import { EMPTY_KEY, NO_COLON, NOT_A_KEY, OPEN_QUOTE } from './syntax-errors.ts';

interface Written {
  /** The offset of its dash, anchor or tag, or else of its content. */
  from: number;
  start: number;
  end: number;
  style: SourceNode['style'];
  anchor?: string;
  tag?: string;
}

export type ScalarNode = Written & { kind: 'scalar'; text: string; plain: boolean };
export type AliasNode = Written & { kind: 'alias'; name: string };
export type ListNode = Written & { kind: 'list'; items: SyntaxNode[] };
export type MapNode = Written & { kind: 'map'; pairs: [key: SyntaxNode, value: SyntaxNode][] };

/** Syntax only: every scalar is still a string, and aliases, merge keys and repeated keys are as written. */
export type SyntaxNode = ScalarNode | AliasNode | ListNode | MapNode;

/** What js-yaml shows its listener of the node that it has read. */
export interface ParserState {
  position: number;
  kind: 'scalar' | 'sequence' | 'mapping' | null;
  anchor: string | null;
  tag: string | null;
  result: unknown;
}

/** A node's number, or null where nothing is written. */
type Handle = number | null;
type Pairs = Record<string, Handle>;

/** js-yaml's tag for a scalar without quotes. */
const PLAIN = '?';
const NAME = /[^\s,[\]{}]+/y;
const PROPERTY = /!<[^>]*>|[&!][^\s,[\]{}]*/y;
const AFTER_VALUE = /[ \t]*[,\]}#\r\n]/y;
const SPACES = /[ \t]*/y;
const REST_OF_LINE = /.*/y;
const KEEPS_BLANK_LINES = /[|>]\d?\+/y;

const emptyAt = (at: number): ScalarNode => ({
  kind: 'scalar',
  from: at,
  start: at,
  end: at,
  style: 'scalar',
  text: '',
  plain: true,
});

/**
 * Builds a syntax tree as js-yaml reads. The library makes plain values, which have no place in the text and lose
 * a repeated key. So each result is swapped for a node's number, and it makes its maps and lists of those.
 */
export class TreeBuilder {
  readonly #source: SourceText;
  readonly #nodes: SyntaxNode[] = [];
  /** Where the parser began to look for each node that it is inside. */
  readonly opened: number[] = [];

  constructor(source: SourceText) {
    this.#source = source;
  }

  get last(): SyntaxNode | undefined {
    return this.#nodes.at(-1);
  }

  nodeOf(handle: unknown): SyntaxNode | undefined {
    return typeof handle === 'number' ? this.#nodes[handle] : undefined;
  }

  /** What stands for the node that ends here. */
  close(state: ParserState, position: number): Handle {
    const from = this.#source.skipBlank(this.opened.pop() ?? 0);
    const node = this.#node(state, from, position);
    if (!node) return null;
    if (state.anchor !== null) node.anchor = state.anchor;
    if (state.tag !== null && state.tag !== PLAIN) node.tag = state.tag;
    if (node === this.nodeOf(state.result)) return state.result as number;
    this.#source.spend('nodes', 1, from);
    return this.#nodes.push(node) - 1;
  }

  #node({ kind, anchor, tag, result }: ParserState, from: number, position: number): SyntaxNode | undefined {
    const source = this.#source;
    let [start, propertiesEnd] = [from, from];
    for (const property of [anchor, tag]) {
      if (property === null || property === PLAIN) continue;
      propertiesEnd = source.skip(PROPERTY, start);
      start = source.skipBlank(propertiesEnd);
    }
    const first = start < position ? source.text[start] : undefined;
    if (kind === null && first === '*') {
      const end = source.skip(NAME, start);
      return { kind: 'alias', from, start, end, style: 'scalar', name: source.text.slice(start + 1, end) };
    }
    // What might have been a map's first key is reported twice: as that, and as the value that it was.
    if (typeof result === 'number') return this.#nodes[result];
    if (kind === null) return propertiesEnd > from ? this.#onlyProperties(from, propertiesEnd) : undefined;
    if (kind === 'scalar') {
      const isBlock = first === '|' || first === '>';
      const end = isBlock ? this.#blockEnd(start, position) : source.trimBack(position);
      // After a quote that closes on a later line, js-yaml would take the rest of that line for the next key.
      const isQuoted = first === '"' || first === "'";
      if (isQuoted && source.skip(AFTER_VALUE, end) === end && source.lineAt(start) < source.lineAt(end))
        throw source.failure(start, OPEN_QUOTE);
      const style = isBlock ? 'block-scalar' : 'scalar';
      return { kind, from, start, end, style, text: result as string, plain: tag === PLAIN };
    }
    const isFlow = first === '[' || first === '{';
    if (kind === 'mapping') {
      const map = this.#map(result as Pairs, start, isFlow ? 'flow' : 'block');
      return isFlow ? { ...map, from, start, end: position } : map;
    }
    const handles = result as (Handle | Pairs)[];
    const items = isFlow ? this.#flowItems(handles, start) : this.#blockItems(handles, start);
    const end = isFlow ? position : (items.at(-1)?.end ?? start);
    return { kind: 'list', from, start, end, style: isFlow ? 'flow' : 'block', items };
  }

  /** After an empty value's tag or anchor, js-yaml reads on, and takes the other of the two from the next key. */
  #onlyProperties(from: number, end: number): SyntaxNode {
    if (this.#source.lineAt(from) === this.#source.lineAt(end)) return { ...emptyAt(end), from };
    throw this.#source.failure(from, 'A tag or an anchor has no value. Write "" or null after it.');
  }

  /** The parser has read on to the indentation of the next line that is not blank. */
  #blockEnd(start: number, position: number): number {
    const source = this.#source;
    if (source.skip(KEEPS_BLANK_LINES, start) === start)
      return source.skip(REST_OF_LINE, source.trimBack(position));
    const end = source.text.lastIndexOf('\n', position - 1);
    return source.text[end - 1] === '\r' ? end - 1 : end;
  }

  #blockItems(handles: (Handle | Pairs)[], start: number): SyntaxNode[] {
    let end = start;
    return handles.map((handle) => {
      const dash = this.#source.skipBlank(end);
      // After an empty item, js-yaml takes the next dash for this list's even if it is an outer list's.
      if (this.#source.columnAt(dash) !== this.#source.columnAt(start))
        throw this.#source.failure(
          end,
          'A list ends with an empty item. Remove its dash, or write null after it.',
        );
      const item = this.nodeOf(handle) ?? this.#empty(dash + 1);
      item.from = dash;
      end = item.end;
      return item;
    });
  }

  /** In brackets, `a: 1` is a map of its own. */
  #flowItems(handles: (Handle | Pairs)[], start: number): SyntaxNode[] {
    return handles.map((handle) => {
      if (handle === null) return this.#empty(start);
      return this.nodeOf(handle) ?? this.#map(handle as Pairs, start, 'flow');
    });
  }

  /** Keys that are numbers come in rising order, which is the order of the text. */
  #map(handles: Pairs, near: number, style: 'block' | 'flow'): MapNode {
    const pairs = Object.keys(handles).map((handle): [SyntaxNode, SyntaxNode] => {
      const key = this.nodeOf(Number(handle));
      if (!key) throw this.#source.failure(near, EMPTY_KEY);
      return [key, this.nodeOf(handles[handle]) ?? this.#emptyAfter(key, near)];
    });
    const start = pairs[0]?.[0].from ?? near;
    return { kind: 'map', from: start, start, end: pairs.at(-1)?.[1].end ?? near, style, pairs };
  }

  #emptyAfter(key: SyntaxNode, mapStart: number): SyntaxNode {
    const colon = this.#source.skipBlank(key.end);
    if (this.#source.text[colon] === ':') return this.#empty(colon + 1);
    // kubectl reads {app:web} as the key "app:web" with no value, which nobody means.
    throw this.#source.failure(
      key.start,
      this.#source.text.startsWith('{{', mapStart - 1) ? NOT_A_KEY : NO_COLON,
    );
  }

  #empty(after: number): SyntaxNode {
    this.#source.spend('nodes', 1, after);
    return emptyAt(this.#source.skip(SPACES, after));
  }
}
