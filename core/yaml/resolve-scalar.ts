import { fromBase64 } from '@exodus/bytes/base64.js';
import { utf8toString } from '@exodus/bytes/utf8.js';
import type { Json } from '#core/json/value.ts';
import { jsonNumber, type Typed, typeOfPlain } from './scalars.ts';
import type { SourceText } from './source-text.ts';
import { EMPTY_KEY } from './syntax-errors.ts';
import type { ScalarNode } from './syntax-tree.ts';

const TAG_FITS: Record<string, (value: Typed) => boolean> = {
  'tag:yaml.org,2002:null': (value) => value === null,
  'tag:yaml.org,2002:bool': (value) => typeof value === 'boolean',
  'tag:yaml.org,2002:int': (value) => typeof value === 'bigint',
  'tag:yaml.org,2002:float': (value) => typeof value === 'number' || typeof value === 'bigint',
};

/** kubectl takes the bytes as text, and would store U+FFFD in place of those that are not. */
function binaryText({ text, start }: ScalarNode, source: SourceText): string {
  try {
    return utf8toString(fromBase64(text.replaceAll(/[\r\n]/g, '')));
  } catch {
    throw source.failure(
      start,
      'The tag !!binary needs UTF-8 text in base64. For other bytes, remove the tag.',
    );
  }
}

function typeOf(node: ScalarNode, source: SourceText): Typed {
  const { text, tag, plain } = node;
  if (tag === undefined) return plain ? typeOfPlain(text) : text;
  if (tag === 'tag:yaml.org,2002:binary') return binaryText(node, source);
  if (tag === 'tag:yaml.org,2002:str' || tag === '!') return text;
  const value = typeOfPlain(text);
  if (TAG_FITS[tag]?.(value)) return tag.endsWith('float') ? Number(value) : value;
  // kubectl drops an unknown tag, and with it the first word of a password that starts with "!".
  throw source.failure(
    node.start,
    'A tag (!) is unknown or does not fit its value. If it is text, quote it.',
  );
}

export function resolveScalar(node: ScalarNode, source: SourceText): Json {
  const value = typeOf(node, source);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw source.failure(node.start, 'Kubernetes cannot store a number that is infinite or undefined.');
  }
  return typeof value === 'number' || typeof value === 'bigint' ? jsonNumber(value) : value;
}

/** kubectl types a key like a value, then prints it: `on` becomes "true", and `0x10` becomes "16". */
export function resolveKey(node: ScalarNode, source: SourceText): string {
  const key = typeOf(node, source);
  if (key === null) throw source.failure(node.start, EMPTY_KEY);
  // It prints a float with 32 bits, so only a short one is sure to come out as it does here.
  if (typeof key === 'number' && !/^-?(?!0\.0000)(?=[\d.]{1,7}$)\d{1,6}(\.\d+)?$/.test(String(key))) {
    throw source.failure(node.start, 'A key reads as a number that would be rounded. Put it in quotes.');
  }
  return String(key);
}
