import { stringify } from 'lossless-json';
import { scanJson } from './scan.ts';
import { isObject, type Json, member } from './value.ts';

/** Only an integer of 16 digits or more can lose precision. */
const LONG_INTEGER = /(?:^|[:,[])\s*-?\d{16,}\s*(?:[,\]}]|$)/;

export function exactInteger(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function holdsRoundedNumber(root: Json): boolean {
  const unseen = [root];
  while (unseen.length > 0) {
    const value = unseen.pop();
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    if (typeof value === 'object' && value) for (const child of Object.values(value)) unseen.push(child);
  }
  return false;
}

function withLongIntegersQuoted(text: string): string {
  const pieces: string[] = [];
  let [copied, previous] = [0, 0];
  const quoteUpTo = (end: number): void => {
    const token = end - previous >= 16 ? text.slice(previous, end).trim() : '';
    if (/^-?\d{16,308}$/.test(token)) {
      pieces.push(text.slice(copied, previous), `"${token}"`);
      copied = end;
    }
    previous = end + 1;
  };
  scanJson(text, quoteUpTo);
  quoteUpTo(text.length);
  return pieces.join('') + text.slice(copied);
}

/** Where one reading has a number and the other its digits, the digits count. */
function withDigits(rounded: Json, quoted: Json | undefined): Json {
  if (typeof rounded === 'number') return typeof quoted === 'string' ? exactInteger(BigInt(quoted)) : rounded;
  if (Array.isArray(rounded) && Array.isArray(quoted))
    return rounded.map((item, index) => withDigits(item, quoted[index]));
  if (!isObject(rounded)) return rounded;
  return Object.fromEntries(
    Object.entries(rounded).map(([key, child]) => [key, withDigits(child, member(quoted, key))]),
  );
}

/** Exact parsers in JavaScript take 25 times as long as the native one, and 30 bytes for each character of a string. */
export function parseJson(text: string): Json {
  const native = JSON.parse(text) as Json;
  // The pattern also matches within a string.
  if (!LONG_INTEGER.test(text) || !holdsRoundedNumber(native)) return native;
  return withDigits(native, JSON.parse(withLongIntegersQuoted(text)) as Json);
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

/** The native writer is several times as fast, but throws at a bigint. */
function exactText(value: unknown, indent?: number): string | undefined {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return stringify(value, null, indent);
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return (exactText(value, indent) ?? 'null').replaceAll(UNSAFE_IN_YAML, escape);
}

function sortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(sortedKeys);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, child]) => [key, sortedKeys(child)]));
}

/** The same text for equal values, whatever the order of their keys. */
export const canonicalJson = (value: unknown): string => stringifyJson(sortedKeys(value as Json));
