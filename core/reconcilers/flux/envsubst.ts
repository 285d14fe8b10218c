import picomatch from 'picomatch';

// Flux's dialect of the shell's `${…}`. Where the two differ, this follows Flux: `:?` and `:+` give a default, as `:-` does.

/** Says no more, since the text may be that of a Secret. */
export class BadSubstitution extends Error {}

const NAME = /[\p{L}\p{Nd}_]+/uy;
const OPERATOR = /:[-=?+]|[=:]|[,^]{1,2}|\/[/#%]?|##?|%%?/y;
const MAX_DEPTH = 32;

function trim(value: string, pattern: string, end: 'start' | 'end', longest: boolean): string {
  const matches = picomatch(pattern, {
    bash: true,
    dot: true,
    nobrace: true,
    noextglob: true,
    nonegate: true,
  });
  const lengths = Array.from({ length: value.length }, (_, index) =>
    longest ? value.length - index : index + 1,
  );
  const length =
    lengths.find((count) => matches(end === 'start' ? value.slice(0, count) : value.slice(-count))) ?? 0;
  return end === 'start' ? value.slice(length) : value.slice(0, value.length - length);
}

function substring(value: string, bounds: string[]): string {
  if (!bounds.every((bound) => /^[-+]?\d+$/.test(bound))) return value;
  const [offset, length] = bounds.map(Number);
  return value.slice(offset).slice(0, length);
}

type Operation = (value: string, words: string[]) => string;

const orDefault: Operation = (value, words) => value || words.join('');

const OPERATIONS: Record<string, Operation> = {
  ',': (value) => value.replace(/^./su, (first) => first.toLowerCase()),
  ',,': (value) => value.toLowerCase(),
  '^': (value) => value.replace(/^./su, (first) => first.toUpperCase()),
  '^^': (value) => value.toUpperCase(),
  '#': (value, [pattern = '']) => trim(value, pattern, 'start', false),
  '##': (value, [pattern = '']) => trim(value, pattern, 'start', true),
  '%': (value, [pattern = '']) => trim(value, pattern, 'end', false),
  '%%': (value, [pattern = '']) => trim(value, pattern, 'end', true),
  ':': substring,
  '/': (value, [old = '', next = '']) => value.replace(old, () => next),
  '//': (value, [old = '', next = '']) => value.replaceAll(old, () => next),
  '/#': (value, [old = '', next]) =>
    next !== undefined && value.startsWith(old) ? next + value.slice(old.length) : value,
  '/%': (value, [old = '', next]) =>
    next !== undefined && value.endsWith(old) ? value.slice(0, value.length - old.length) + next : value,
};

/** The literal words that follow an operator. Each ends where a `${` starts. */
const WORD = {
  plain: /(?:(?!\$\{)[^}])+/y,
  offset: /(?:(?!\$\{)[^:}])+/y,
  searched: /(?:\$\$|\\[/\\]|(?!\$\{)[^/])+/y,
  replacement: /(?:\$\$|\\[/\\]|(?!\$\{)[^}])+/y,
};

/** Replaces each `${…}`, and `$$` by `$`. A variable that is not set is empty. */
export function envsubst(text: string, variables: ReadonlyMap<string, string>): string {
  let position = 0;

  function take(pattern: RegExp): string | undefined {
    pattern.lastIndex = position;
    const [found] = pattern.exec(text) ?? [];
    position += found?.length ?? 0;
    return found;
  }

  function expect(pattern: RegExp): string {
    const found = take(pattern);
    if (found === undefined) throw new BadSubstitution();
    return found;
  }

  function wordsAfter(operator: string, depth: number): string[] {
    const word = (pattern: RegExp, escapes = false): string => {
      if (take(/\$\{/y)) return expression(depth + 1);
      return escapes ? expect(pattern).replaceAll(/\$(\$)|\\([/\\])/g, '$1$2') : expect(pattern);
    };
    const isClosed = (): boolean => text[position] === '}';
    if (/^[,^]/.test(operator)) return [];
    if (/^[#%]/.test(operator)) return [word(WORD.plain)];
    if (operator === ':') return [word(WORD.offset), ...(take(/:+/y) ? [word(WORD.plain)] : [])];
    if (operator.startsWith('/')) {
      const searched = word(WORD.searched, true);
      expect(/\/+/y);
      return isClosed() ? [searched] : [searched, word(WORD.replacement, true)];
    }
    const words: string[] = [];
    while (!isClosed()) words.push(word(WORD.plain));
    return words;
  }

  /** Reads from after `${` to after its `}`. */
  function expression(depth: number): string {
    if (depth > MAX_DEPTH) throw new BadSubstitution();
    const isLength = take(/#/y);
    const value = variables.get(expect(NAME)) ?? '';
    const operator = isLength ? undefined : take(OPERATOR);
    const words = operator ? wordsAfter(operator, depth) : [];
    expect(/\}/y);
    if (isLength) return String(new TextEncoder().encode(value).length);
    return (OPERATIONS[operator ?? ''] ?? orDefault)(value, words);
  }

  let result = '';
  while (position < text.length) {
    if (take(/\$\{/y)) result += expression(0);
    else result += take(/\$\$?/y) ? '$' : expect(/[^$]+/y);
  }
  return result;
}
