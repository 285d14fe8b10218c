import { exactInteger } from '#core/json/text.ts';

/** A scalar as kubectl's parser types it: a bigint is an integer, and a number is a float. */
export type Typed = null | boolean | bigint | number | string;

const words = (list: string, value: Typed): [string, Typed][] => list.split(' ').map((word) => [word, value]);

const WORDS = new Map<string, Typed>([
  ['', null],
  ...words('~ null Null NULL', null),
  ...words('y Y yes Yes YES on On ON true True TRUE', true),
  ...words('n N no No NO off Off OFF false False FALSE', false),
  ...words('.nan .NaN .NAN', NaN),
  ...words('.inf .Inf .INF +.inf +.Inf +.INF', Infinity),
  ...words('-.inf -.Inf -.INF', -Infinity),
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
/** After a leading dot, an underscore must stand between digits. */
const FRACTION = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;

const isInt64 = (value: bigint): boolean => BigInt.asIntN(64, value) === value;

function readInteger(text: string): bigint | undefined {
  // Go's parser also takes the sign of a binary number after its prefix.
  const [, sign, digits] = INTEGER.exec(text.replace(/^0b([-+])/, '$10b')) ?? [];
  if (digits === undefined || !Number.isFinite(Number(digits))) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -size : size;
  return isInt64(value) || (sign === '' && BigInt.asUintN(64, value) === value) ? value : undefined;
}

/** What kubectl makes of text without quotes. It is close to YAML 1.1, but follows no published schema. */
export function typeOfPlain(text: string): Typed {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+\d]/.test(text) && !FRACTION.test(text)) return text;
  const bare = text.replaceAll('_', '');
  return readInteger(bare) ?? (FLOAT.test(bare) && Number.isFinite(Number(bare)) ? Number(bare) : text);
}

/** The number that reaches the cluster: exact within int64, and otherwise a float's shortest digits. */
export function jsonNumber(value: bigint | number): bigint | number {
  if (typeof value === 'bigint' && isInt64(value)) return exactInteger(value);
  const digits = String(Number(value));
  return /^-?\d+$/.test(digits) ? exactInteger(BigInt(digits)) : Number(value);
}
