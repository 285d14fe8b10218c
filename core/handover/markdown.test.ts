import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { toMarkdown } from './markdown.ts';

const PIECES = [
  ...'\\`*_~[]()<>|&$@#!:/.-+= \n\r\t1a',
  ...'``` ** www. http:// mailto: x.io &amp; <img> [a](b) :tada: 1. --- \u001b \u202e \u2028 \u00a0'.split(
    ' ',
  ),
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));

/** What a GitHub-flavoured parser makes of it. */
function tokensIn(markdown) {
  const tokens = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}
const structureOf = (markdown) =>
  tokensIn(markdown)
    .map(({ type }) => type)
    .filter((type) => !['text', 'codespan'].includes(type));

const documentWith = (a, b, c) => ({
  title: ['Handover ', { code: a }, ' ', b],
  lead: [[a, b, 'end']],
  sections: [
    {
      title: 'Changes',
      items: [
        {
          head: [{ strong: `x${a}x` }, ' ', b, { code: c }, { code: a }],
          details: [[a, c, 'end'], [{ code: b }]],
        },
        { head: [c, 'end'] },
      ],
    },
  ],
});

test('no text adds or removes a heading, an item, a link, an emphasis or any HTML', () => {
  const plain = structureOf(toMarkdown(documentWith('a', 'b', 'c')));
  fc.assert(
    fc.property(hostile, hostile, hostile, (a, b, c) => {
      const markdown = toMarkdown(documentWith(a, b, c));
      expect(structureOf(markdown)).toEqual(plain);
      expect(markdown).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    }),
    { seed: 20, numRuns: 2000 },
  );
});

const lineOf = (...line) => toMarkdown({ title: ['T'], lead: [line], sections: [] }).split('\n\n')[1];

test.for(['`a`', '``', 'a`b', ' a ', '\\', '<b>&amp;'])('the value %j reads as it is', (code) => {
  expect(tokensIn(lineOf({ code })).find(({ type }) => type === 'codespan').text).toBe(code);
});

test('a mention, a reference, an emoji and an address are inert, and other words stay as typed', () => {
  expect(lineOf('OOM (again!), ask @ops about #12 :tada: at https://x.io/a, 3:15')).toBe(
    'OOM (again!), ask `@ops` about `#12` `:tada:` at `https://x.io/a,` 3:15',
  );
});

test('a link shows its address, and cannot be closed from inside', () => {
  expect(lineOf({ url: 'https://x.io/pull/1' })).toBe('<https://x.io/pull/1>');
  expect(structureOf(lineOf({ url: 'https://x.io/><img>' }))).toEqual(['paragraph']);
});
