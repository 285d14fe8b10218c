import { toUint8Array } from 'js-base64';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { HIDDEN, isBase64, maskSecret, SHORTEST_COPY, spellings } from './mask.ts';

/** A shorter value, such as "1" or "on", cannot be told from the words around it. */
const SHORTEST_QUOTE = 4;
/** A long quote may be cut short, so this much of its start is enough to know it by. */
const TELLING_START = 16;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

const hex = (character: string, digits: number): string =>
  (character.codePointAt(0) ?? 0).toString(16).padStart(digits, '0');

const asJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** As Go's encoding/json writes a string. */
const asGoJson = (text: string): string =>
  asJson(text).replaceAll(/[<>&\u2028\u2029]/g, (character) => `\\u${hex(character, 4)}`);

/** As Go's %q writes a string. */
const asGoQuoted = (text: string): string =>
  text.replaceAll(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const short = 'abfnrtv"\\'['\u0007\b\f\n\r\t\v"\\'.indexOf(character)];
    if (short) return `\\${short}`;
    if (character < '\u0080') return `\\x${hex(character, 2)}`;
    return character.length === 1 ? `\\u${hex(character, 4)}` : `\\U${hex(character, 8)}`;
  });

function escaped(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => [text, asJson(text), asGoJson(text), asGoQuoted(text)]))];
}

/** Where `text` has `quote`, or the start of a long one. A short one counts only as a word of its own. */
function* placesOf(quote: string, text: string): Generator<[number, number]> {
  const start = quote.slice(0, TELLING_START);
  for (let from = text.indexOf(start); from >= 0;) {
    let to = from + start.length;
    while (to < text.length && text[to] === quote[to - from]) to++;
    const isInWord = WORD_CHARACTER.test(text.charAt(from - 1) + text.charAt(to));
    if (quote.length >= SHORTEST_COPY || !isInWord) yield [from, to];
    from = text.indexOf(start, to);
  }
}

/** A text without these values, also where they were escaped once or twice, as in a message that quotes JSON. */
export function scrub(text: string, values: string[]): string {
  const places = escaped(escaped(values.filter(Boolean))).flatMap((quote) => [...placesOf(quote, text)]);
  let [clean, done] = ['', 0];
  for (const [from, to] of places.toSorted(([a], [b]) => a - b)) {
    if (from >= done) clean += text.slice(done, from) + HIDDEN;
    done = Math.max(done, to);
  }
  return clean + text.slice(done);
}

/** All that is hidden in these versions of a Secret, in each form in which a message may give it. */
export function hiddenIn(versions: JsonObject[]): string[] {
  const copies = versions.flatMap((secret) => {
    const shown = objectAt(maskSecret(secret), 'metadata', 'annotations');
    return Object.entries(objectAt(secret, 'metadata', 'annotations')).flatMap(([key, text]) =>
      typeof text === 'string' && text !== shown[key] ? text : [],
    );
  });
  // A Go program holds a Secret's value as bytes, which %v prints as numbers.
  const bytes = versions
    .flatMap((secret) => Object.values(objectAt(secret, 'data')))
    .flatMap((value) =>
      typeof value === 'string' && isBase64(value) ? `[${toUint8Array(value).join(' ')}]` : [],
    );
  return [...spellings(versions), ...copies, ...bytes].filter((value) => value.length >= SHORTEST_QUOTE);
}
