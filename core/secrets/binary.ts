import { decode } from 'js-base64';
import type { Problem } from '#core/api/failure.ts';
import { toPointer } from '#core/json/pointer.ts';
import { dig, type Json, objectAt } from '#core/json/value.ts';
import { isBase64 } from './mask.ts';

/** A control character other than white space, or what stands in for bytes that are not UTF-8. */
const NOT_TEXT = /[^\P{Cc}\t\r\n]|\uFFFD/u;

/**
 * The values that a Secret's draft puts under `data`, and that decode to binary. Many a word, such as "postgres",
 * is valid base64 by chance. `meant` has those that the user has said are binary.
 */
export function doubtfulValues(base: Json, draft: Json, meant: string[] = []): Problem[] {
  return Object.entries(objectAt(draft, 'data')).flatMap(([key, value]) => {
    const isTyped = value !== dig(base, 'data', key) && dig(draft, 'stringData', key) === undefined;
    if (!isTyped || typeof value !== 'string' || meant.includes(value)) return [];
    if (!isBase64(value) || !NOT_TEXT.test(decode(value))) return [];
    return {
      message: `data.${key} is read as base64, and decodes to binary, not to text. Plain text goes under stringData.`,
      pointer: toPointer(['data', key]),
      encoding: 'binary',
    };
  });
}
