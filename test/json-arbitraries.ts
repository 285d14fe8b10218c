import fc from 'fast-check';
import { exactInteger } from '#core/json/text.ts';

const joined = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));

/** Text on the border between YAML's numbers and its strings. */
export const numberLike = joined(
  '0 0 1 7 8 9 00 12 _ . . - + e E x 0x 0o 0b 0X 0B F : 922337203685477580'.split(' '),
  5,
);

const SYNTAX = `a b on ~ null 1 - --- ... ? : , # & * ! | > ' " % @ \` \\ [ ] { } << = __proto__ é 😀`.split(
  ' ',
);
const SPACE = [' ', ' ', '  ', '\n', '\n', '\n', '\n\n', '\t'];
const INVISIBLE = [
  '\r',
  '\r\n',
  '\0',
  '\x1b',
  '\x7f',
  '\x85',
  '\xa0',
  '\u2028',
  '\u202e',
  '\ufeff',
  '\uffff',
];

/** Text made of what YAML treats specially. */
export const awkwardText = fc.oneof(
  numberLike,
  joined([...SYNTAX, ...SPACE], 4),
  joined(['a', '#', '-', ...SPACE], 10),
  joined([...SYNTAX, ...SPACE, ...INVISIBLE], 12),
);

const scalar = fc.oneof(
  { arbitrary: awkwardText, weight: 6 },
  fc.constantFrom(null, true, false, 0.5, -1e-7, 1e21),
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(exactInteger),
);

export const { json, jsonObject } = fc.letrec((tie) => ({
  json: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('json'), { maxLength: 4 }), tie('jsonObject')),
  jsonObject: fc.array(fc.tuple(awkwardText, tie('json')), { maxLength: 4 }).map(Object.fromEntries),
}));
