import type { KindRef } from '#core/api/common.ts';
import type { Steps } from '#core/json/pointer.ts';

// Read from indentation alone: text that is being typed rarely parses, and a large one parses slowly.

const LINE = /^((?: |-(?= ))*)(?:("[^"]*"|'[^']*'|[^\s#"'[{][^\s]*?):(?: +|$))?/;
const SEPARATOR = /^---(?:\s|$)/;
const NO_CONTENT = /^\s*(?:#|$)/;
const OPENS_BLOCK = /^(?:&\S+\s*)?(?:#|$)/;

export interface Line {
  /** The indentation, with the dashes of list items. */
  lead: string;
  key?: string;
  rest: string;
}

export function readLine(text: string): Line {
  const [head = '', lead = '', key] = LINE.exec(text) ?? [];
  return { lead, key: key?.replace(/^["']|["']$/g, ''), rest: text.slice(head.length) };
}

/** The lines with content above (-1) or below (1) a line, nearest first, within its document. */
function* neighbours(lines: string[], index: number, direction: 1 | -1): Generator<Line> {
  for (let at = index + direction; at >= 0 && at < lines.length; at += direction) {
    const text = lines[at] ?? '';
    if (SEPARATOR.test(text)) return;
    if (!NO_CONTENT.test(text)) yield readLine(text);
  }
}

/** The way to the map or item that a line with this lead is in, or undefined inside a string or brackets. */
export function stepsAround(lines: string[], index: number, lead: string): Steps | undefined {
  const steps: (string | number)[] = [];
  let column = lead.length;
  function leaveItems(dashes: string): void {
    for (let at = Math.min(dashes.length, column) - 1; at >= 0; at--) {
      if (dashes[at] !== '-') continue;
      steps.unshift(0);
      column = at;
    }
  }
  leaveItems(lead);
  for (const line of neighbours(lines, index, -1)) {
    // A list may be indented no further than its key.
    const reach = typeof steps[0] === 'number' ? column + 1 : column;
    if (line.key !== undefined && line.lead.length < reach) {
      if (!OPENS_BLOCK.test(line.rest)) return undefined;
      steps.unshift(line.key);
      column = line.lead.length;
    }
    leaveItems(line.lead);
  }
  return steps;
}

/** The other keys of the map that a line with this lead is in. */
export function siblingKeys(lines: string[], index: number, { length }: string): (string | undefined)[] {
  const startsItem = (lead: string): boolean => lead.slice(0, length).includes('-');
  const keys = [];
  for (const { lead, key } of neighbours(lines, index, 1)) {
    if (lead.length < length || startsItem(lead)) break;
    if (lead.length === length) keys.push(key);
  }
  if (startsItem(readLine(lines[index] ?? '').lead)) return keys;
  for (const { lead, key } of neighbours(lines, index, -1)) {
    if (lead.length === length) keys.push(key);
    if (lead.length < length || startsItem(lead)) break;
  }
  return keys;
}

/** The kind of the document that a line is in. */
export function kindAt(lines: string[], index: number): KindRef | undefined {
  const start = lines.findLastIndex((text, at) => at <= index && SEPARATOR.test(text));
  const found: Partial<KindRef> = {};
  for (const { lead, key, rest } of neighbours(lines, start, 1)) {
    if (lead === '' && (key === 'apiVersion' || key === 'kind'))
      found[key] = /^["']?([\w./-]+)/.exec(rest)?.[1];
    if (found.apiVersion && found.kind) return { apiVersion: found.apiVersion, kind: found.kind };
  }
  return undefined;
}

/** Each kind in a text, once. */
export function kindsIn(lines: string[]): KindRef[] {
  const kinds = lines.flatMap((text, at) => (text.startsWith('kind:') && kindAt(lines, at)) || []);
  return [...new Map(kinds.map((each) => [`${each.apiVersion} ${each.kind}`, each])).values()];
}
