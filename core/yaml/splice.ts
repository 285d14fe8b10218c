import { equal, isObject, type Json, type JsonObject, member } from '#core/json/value.ts';
import { matchItems } from './match-items.ts';
import { looksLikeJson } from './parse.ts';
import type { SourceNode } from './source-node.ts';
import { blockString, inlineString, quote } from './write-scalar.ts';
import { writeEntry, writeInline } from './write.ts';

/** An entry that a map or list is to have, and the one in the text that it continues. */
interface Slot {
  key?: string;
  value: Json;
  node?: SourceNode;
}

const BLOCK_HEAD = /^(&\S+ +|)\|[-+]?([ \t].*|)[\r\n]+( +)\S/;

/** Written keys stay in their order. A new key follows the one that it follows in `value`. */
function mapSlots({ children, value: before }: SourceNode, value: JsonObject): Slot[] {
  const first: Slot[] = [];
  const groups = new Map([...children.keys()].map((key): [string, Slot[]] => [key, []]));
  const overrides: Slot[] = [];
  let group = first;
  for (const [key, child] of Object.entries(value)) {
    const node = children.get(key);
    const merged = node ? undefined : member(before, key);
    group = groups.get(key) ?? group;
    if (merged === undefined) group.push({ key, value: child, node });
    else if (!equal(merged, child)) overrides.push({ key, value: child });
  }
  return [first, ...groups.values(), overrides].flat();
}

/** Nothing where the value is no longer the same kind of collection, or one of the two is empty. */
function slotsOf(node: SourceNode, value: Json): Slot[] {
  if (node.children.size === 0) return [];
  if (isObject(node.value) && isObject(value)) return mapSlots(node, value);
  if (!Array.isArray(node.value) || !Array.isArray(value)) return [];
  const matches = matchItems(node.value, value);
  return value.map((item, index) => ({ value: item, node: node.children.get(String(matches[index])) }));
}

/** Builds new text from pieces of the old. It may be wrong about unusual YAML: its caller checks. */
export class Splicer {
  readonly #text: string;
  readonly #lineBreak: string;
  readonly #json: boolean;

  constructor(text: string) {
    this.#text = text;
    this.#lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
    this.#json = looksLikeJson(text);
  }

  document(root: SourceNode, value: Json): string {
    const slots = slotsOf(root, value);
    if (slots.length === 0) return '';
    return this.#collection(root, slots, 0, this.#text.length);
  }

  /** The text from `from` to `to`, with the entries of the collection in it replaced by `slots`. */
  #collection(node: SourceNode, slots: Slot[], from: number, to: number): string {
    const written = [...node.children.values()];
    const start = written[0]?.start ?? node.valueStart;
    const end = written.at(-1)?.valueEnd ?? node.valueEnd;
    const block = node.style === 'block';
    const entries = block
      ? this.#block(written, slots, this.#indentAt(start))
      : this.#flow(node, written, slots);
    return this.#text.slice(from, start) + entries + this.#text.slice(block ? this.#lineEnd(end) : end, to);
  }

  /** The lines above an entry move with it. Those above a removed one go to the next that stays. */
  #block(written: SourceNode[], slots: Slot[], indent: string): string {
    const kept = new Set(slots.map(({ node }) => node));
    const above = new Map<SourceNode | undefined, string>();
    let pending = '';
    for (const [index, node] of written.entries()) {
      const previous = written[index - 1];
      const gap = previous ? this.#text.slice(this.#lineEnd(previous.valueEnd), node.start) : '';
      pending += gap.replace(/\r?\n.*$/, '');
      if (!kept.has(node)) continue;
      above.set(node, pending);
      pending = '';
    }
    const entries = slots.map(
      (slot) =>
        (above.get(slot.node) ?? '') + this.#breakBefore(slot.node) + indent + this.#blockEntry(slot, indent),
    );
    return entries.join('').trimStart() + pending;
  }

  #blockEntry({ key, value, node }: Slot, indent: string): string {
    const fresh = (): string => writeEntry(key, value, indent).replaceAll('\n', this.#lineBreak);
    if (!node) return fresh();
    const end = this.#lineEnd(node.valueEnd);
    const reused = this.#reuse(node, value, end);
    if (reused !== undefined) return reused;
    if (node.style === 'block-scalar') return this.#literalBlock(node, value, end) ?? fresh();
    if (node.style === 'block') return fresh();

    const comment = this.#text.slice(node.valueEnd, end).replace(/^#/, ' #');
    const inline = typeof value === 'string' && value.includes('\n') ? undefined : this.#inline(node, value);
    // The comment goes on the first line that a backslash does not continue.
    if (inline === undefined || node.valueStart === node.valueEnd)
      return fresh().replace(/(?<![\\\r])$/m, () => comment);
    return this.#text.slice(node.start, node.valueStart) + inline + comment;
  }

  /** Keeps the block's indentation, and what follows its `|`. */
  #literalBlock(node: SourceNode, value: Json, end: number): string | undefined {
    const [, anchor, remark, indent] = BLOCK_HEAD.exec(this.#text.slice(node.valueStart, end)) ?? [];
    const block = indent && typeof value === 'string' ? blockString(value, indent) : undefined;
    if (!block || block.startsWith('|2')) return undefined;
    const lines = block.replace('\n', () => `${remark}\n`).replaceAll('\n', this.#lineBreak);
    return this.#text.slice(node.start, node.valueStart) + anchor + lines;
  }

  /** Keeps the old value's anchor, and quotes that it had by choice. */
  #inline(node: SourceNode, value: Json, plain = writeInline(value)): string | undefined {
    const [, anchor = '', old = ''] =
      /^(&\S+ +)?(.*)/s.exec(this.#text.slice(node.valueStart, node.valueEnd)) ?? [];
    if (plain === undefined) return undefined;
    if (typeof value !== 'string' || typeof node.value !== 'string' || old === inlineString(node.value))
      return anchor + plain;
    if (old.startsWith('"')) return anchor + quote(value);
    return (
      anchor +
      (old.startsWith("'") && quote(value) === `"${value}"` ? `'${value.replaceAll("'", "''")}'` : plain)
    );
  }

  /** The entry's text up to `end`, if its value is the same or can be changed entry by entry. */
  #reuse(node: SourceNode, value: Json, end: number): string | undefined {
    if (equal(node.value, value)) return this.#text.slice(node.start, end);
    const slots = slotsOf(node, value);
    return slots.length > 0 ? this.#collection(node, slots, node.start, end) : undefined;
  }

  #flow({ lines }: SourceNode, written: SourceNode[], slots: Slot[]): string {
    const comma =
      lines.start === lines.end ? ', ' : `,${this.#lineBreak}${this.#indentAt(written[0]?.start ?? 0)}`;
    const gaps = new Map<SourceNode | undefined, string>(
      written.slice(1).map((node, index) => [node, this.#text.slice(written[index]?.valueEnd, node.start)]),
    );
    return slots
      .map((slot, index) => (index === 0 ? '' : (gaps.get(slot.node) ?? comma)) + this.#flowEntry(slot))
      .join('');
  }

  #flowEntry({ key, value, node }: Slot): string {
    if (!node) return (key === undefined ? '' : `${this.#flowValue(key)}: `) + this.#flowValue(value);
    const head = this.#text.slice(node.start, node.valueStart);
    return (
      this.#reuse(node, value, node.valueEnd) ?? head + this.#inline(node, value, this.#flowValue(value))
    );
  }

  #flowValue(value: Json): string {
    if (typeof value === 'string')
      return this.#json || /[,[\]{}:?]/.test(value) ? quote(value) : inlineString(value);
    if (Array.isArray(value)) return `[${value.map((item) => this.#flowValue(item)).join(', ')}]`;
    if (!isObject(value)) return String(value);
    const entries = Object.entries(value).map(([key, child]) => this.#flowEntry({ key, value: child }));
    return `{${entries.join(', ')}}`;
  }

  /** A file may have both kinds of line end. */
  #breakBefore(node: SourceNode | undefined): string {
    const end = node ? this.#text.lastIndexOf('\n', node.start) : -1;
    if (end < 0) return this.#lineBreak;
    return this.#text[end - 1] === '\r' ? '\r\n' : '\n';
  }

  #indentAt(offset: number): string {
    const before = this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1, offset);
    return ' '.repeat(before.replace('\ufeff', '').length);
  }

  #lineEnd(offset: number): number {
    const end = this.#text.indexOf('\n', offset);
    if (end === -1) return this.#text.length;
    return this.#text[end - 1] === '\r' ? end - 1 : end;
  }
}
