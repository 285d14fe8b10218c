import { isInteger, parse, stringify } from 'lossless-json';
import type { Json } from './value.ts';

/** Only a number of 16 digits or more can lose precision, and the native parser is many times faster. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?\d{16}/;

export function exactInteger(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function parseJson(text: string): Json {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text) as Json;
  return parse(text, null, (digits) =>
    isInteger(digits) ? exactInteger(BigInt(digits)) : Number(digits),
  ) as Json;
}

/** For text that anyone may have written. */
export function parseJsonOrNothing(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The API server reads an apply's JSON as YAML, which refuses or folds these unless they are escaped. */
const UNSAFE_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

export function stringifyJson(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return (stringify(value, null, indent) ?? 'null').replaceAll(UNSAFE_IN_YAML, escape);
}
