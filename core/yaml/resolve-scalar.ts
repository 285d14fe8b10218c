import type { Scalar } from 'yaml';
import type { Json } from '#core/json/value.ts';
import { jsonNumber, type Typed, typeOfPlain } from './scalars.ts';
import type { SourceText } from './source-text.ts';

const TAG_FITS: Record<string, (value: Typed) => boolean> = {
  'tag:yaml.org,2002:null': (value) => value === null,
  'tag:yaml.org,2002:bool': (value) => typeof value === 'boolean',
  'tag:yaml.org,2002:int': (value) => typeof value === 'bigint',
  'tag:yaml.org,2002:float': (value) => typeof value === 'number' || typeof value === 'bigint',
};

function typeOf({ source: text, tag, type, range }: Scalar.Parsed, source: SourceText): Typed {
  if (tag === undefined) return type === 'PLAIN' ? typeOfPlain(text) : text;
  if (tag === 'tag:yaml.org,2002:str' || tag === '!') return text;
  const value = typeOfPlain(text);
  if (TAG_FITS[tag]?.(value)) return tag.endsWith('float') ? Number(value) : value;
  // kubectl drops an unknown tag, and with it the first word of a password that starts with "!".
  throw source.failure(range[0], 'A tag (!) is unknown or does not fit its value. If it is text, quote it.');
}

export function resolveScalar(node: Scalar.Parsed, source: SourceText): Json {
  const value = typeOf(node, source);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw source.failure(node.range[0], 'Kubernetes cannot store a number that is infinite or undefined.');
  }
  return typeof value === 'number' || typeof value === 'bigint' ? jsonNumber(value) : value;
}

/** kubectl types a key like a value, then prints it: `on` becomes "true", and `0x10` becomes "16". */
export function resolveKey(node: Scalar.Parsed, source: SourceText): string {
  const key = typeOf(node, source);
  if (key === null) throw source.failure(node.range[0], 'A key is empty or null. If it is text, quote it.');
  // It prints a float with 32 bits, so only a short one is sure to come out as it does here.
  if (typeof key === 'number' && !/^-?(?!0\.0000)(?=[\d.]{1,7}$)\d{1,6}(\.\d+)?$/.test(String(key))) {
    throw source.failure(node.range[0], 'A key reads as a number that would be rounded. Put it in quotes.');
  }
  return String(key);
}
