import { isObject, type Json } from '#core/json/value.ts';
import { matchItems } from '#core/yaml/match-items.ts';

// What is written is not always what is rendered: a `${VARIABLE}` is filled in, a name gains a prefix, an image
// moves to another registry. A new value should keep those, and not pin what they give today.

/** How to write a value, given what is written in its place and what that renders as. */
export type Spell = (wanted: Json, written?: Json, rendered?: Json) => Json;

interface Spelling {
  /** Change only a variable's default, or only the end of a text whose start is added later. */
  isSparing: boolean;
  /** Write `$` as `$$`, since variables are filled in. */
  escapes: boolean;
}

/** A variable, or an escaped `$`. */
const TOKEN = /(\$\$|\$\{[^}]*\})/;
const WORD = /[\w.-]/;

function escaped(value: Json, spelling: Spelling): Json {
  if (!spelling.escapes) return value;
  if (typeof value === 'string') return value.replaceAll(/\$(?=[{$])/g, '$$$$');
  if (Array.isArray(value)) return value.map((item) => escaped(item, spelling));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, escaped(child, spelling)]));
}

/** How long a start and an end two texts share, in whole words: `1` is no part of `10`. */
function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const inWord = (...characters: (string | undefined)[]): boolean =>
    characters.some((each) => WORD.test(each ?? ''));
  while (head > 0 && inWord(a[head - 1]) && inWord(a[head], b[head])) head--;
  while (tail > 0 && inWord(a.at(-tail)) && inWord(a.at(-1 - tail), b.at(-1 - tail))) tail--;
  return { head, tail };
}

/** Each token of a line, with the part of the rendered line that it gave. None if the two do not match. */
function tokensIn(written: string, rendered: string): { token: string; from: number; to: number }[] {
  const [first = '', ...parts] = written.split(TOKEN);
  const tokens = [];
  let from = first.length;
  for (let index = 0; index < parts.length; index += 2) {
    const [token = '', literal = ''] = parts.slice(index);
    const isLast = index + 2 === parts.length;
    const to = isLast
      ? rendered.length - literal.length
      : rendered.indexOf(literal, from + Number(token === '$$'));
    if (to < from || !rendered.startsWith(first) || !rendered.startsWith(literal, to)) return [];
    tokens.push({ token, from, to });
    from = to + literal.length;
  }
  return tokens;
}

function spellLine(wanted: string, written: string, rendered: string, spelling: Spelling): string {
  if (wanted === rendered) return written;
  const { head, tail } = sharedEnds(rendered, wanted);
  const [end, shift] = [rendered.length - tail, wanted.length - rendered.length];
  const isRenamed = head > 0 && !TOKEN.test(written) && written.endsWith(rendered.slice(head));
  if (spelling.isSparing && isRenamed)
    return written.slice(0, written.length - rendered.length + head) + wanted.slice(head);

  const literal = (from: number, to?: number): string => escaped(wanted.slice(from, to), spelling) as string;
  let [text, taken] = ['', 0];
  const keep = (token: string, from: number, to: number): void => {
    [text, taken] = [text + literal(taken, from) + token, to];
  };
  for (const { token, from, to } of tokensIn(written, rendered)) {
    const [, name, fallback] = /^(\$\{\w+:?[-=])(.*)\}$/.exec(token) ?? [];
    const isDefault = from <= head && to >= end && fallback === rendered.slice(from, to);
    if (spelling.isSparing && isDefault) keep(`${name}${wanted.slice(from, to + shift)}}`, from, to + shift);
    else if (to <= head) keep(token, from, to);
    else if (from >= end) keep(token, from + shift, to + shift);
  }
  return text + literal(taken);
}

function spell(spelling: Spelling, wanted: Json, written?: Json, rendered?: Json): Json {
  const plain = escaped(wanted, spelling);
  if (typeof written !== 'string' || written === rendered || rendered === undefined) return plain;
  if (typeof rendered === 'object' || typeof wanted === 'object') return plain;
  const [templates, before, after] = [
    written.split('\n'),
    String(rendered).split('\n'),
    String(wanted).split('\n'),
  ];
  if (templates.length !== before.length) return plain;
  const lines = matchItems(before, after).map((position = -1, index) =>
    spellLine(after[index] ?? '', templates[position] ?? '', before[position] ?? '', spelling),
  );
  const text = lines.join('\n');
  return text === String(wanted) ? wanted : text;
}

/** In the order in which to try them. For most values they all give the same. */
export const SPELLINGS: Spell[] = [
  { isSparing: true, escapes: false },
  { isSparing: false, escapes: false },
  { isSparing: false, escapes: true },
].map((spelling) => spell.bind(undefined, spelling));
