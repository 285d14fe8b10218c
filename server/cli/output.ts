import { stringifyJson } from '#core/json/text.ts';

/** Control characters, and the marks that reorder text: in a terminal they could forge or hide output. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** Shows what a terminal would obey as an escape, such as `\u001b`. Line breaks and tabs stay. */
export function harmless(text: string): string {
  return text.replaceAll(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A result, on stdout. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** The escapes are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  print(stringifyJson(value, 2));
}

/** Progress or an error, on stderr. */
export function report(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}
