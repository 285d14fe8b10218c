import { typeOfPlain } from './scalars.ts';

/** Characters that a parser or an editor would refuse or alter, or that reorder the text on screen. */
const NEEDS_ESCAPE = /[^\t\n\P{Cc}]|[\p{Cs}\p{Bidi_Control}\u2028\u2029\ufeff\ufffe\uffff]/gu;
const SYNTAX = /^[\s?:,[\]{}#&*!|>'"%@`]|^(-( |$)|---|\.\.\.|<<$)|[\t\n]|: | #|[\s:]$/;
/** Strings to kubectl, but dates or numbers to other readers of YAML. */
const TYPED_ELSEWHERE =
  /^(\d{4}-\d\d?-\d\d?([Tt ]|$)|([-+]?\d[\d_]*(:[0-5]?\d)+(\.\d*)?|\d+e\d+|0x[\da-fA-F]+|=)$)/;

const needsEscape = (text: string): boolean => text.search(NEEDS_ESCAPE) !== -1;

export function quote(text: string): string {
  return JSON.stringify(text).replaceAll(
    NEEDS_ESCAPE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** For reading only: a backslash in the text stays as it is. */
export function showUnprintable(text: string): string {
  return text.replaceAll(NEEDS_ESCAPE, (character) => quote(character).slice(1, -1));
}

/** A string on one line, in quotes only where it needs them. */
export function inlineString(text: string): string {
  const plain = !SYNTAX.test(text) && !TYPED_ELSEWHERE.test(text) && !needsEscape(text);
  if (plain && typeOfPlain(text) === text) return text;
  // Embedded JSON is easier to read without a backslash before each quote.
  const single = text.includes('"') && !/['\t\n]/.test(text) && !needsEscape(text);
  return single ? `'${text}'` : quote(text);
}

/** A string of several lines as a literal block, where that holds it exactly. */
export function blockString(text: string, indent: string): string | undefined {
  if (!text.includes('\n') || needsEscape(text)) return undefined;
  const lines = text.replace(/\n$/, '').split('\n');
  const filled = lines.filter((line) => line !== '');
  // Parsers disagree about a first or last line of white space, and about a leading tab.
  if (!/^ *\S/.test(filled[0] ?? '') || !/\S/.test(filled.at(-1) ?? '')) return undefined;
  const indentation = /^[ \n]/.test(text) ? '2' : '';
  const chomping = text.endsWith('\n\n') ? '+' : text.endsWith('\n') ? '' : '-';
  return [`|${indentation}${chomping}`, ...lines.map((line) => line && indent + line)].join('\n');
}

/**
 * A file that no literal block can hold, such as one with CRLF, in quotes with a line of text for each of its own.
 * After a backslash YAML skips the line break and the indentation, so a leading space is escaped.
 */
export function quotedLines(text: string, indent: string): string | undefined {
  if (!text.trim().includes('\n')) return undefined;
  const lines = text.split(/(?<=\n)/).map((line) => quote(line).slice(1, -1).replace(/^ /, '\\ '));
  return ['"', ...lines, '"'].join(`\\\n${indent}`);
}
