import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '#core/json/text.ts';
import { corpus, kubectl } from '#test/cluster.ts';
import { awkwardText, json, numberLike } from '#test/json-arbitraries.ts';
import { readYaml, readYamlDocuments } from './read.ts';
import { writeYaml } from './write.ts';

const HEAD = 'apiVersion: example.org/v1\nkind: Sample\nmetadata: {name: a}\n';

/** The objects of a text, as kubectl reads them. It needs a change to make, and an empty patch is one. */
async function objectsOf(text: string) {
  const printed = await kubectl(
    ['patch', '--local', '-f', '-', '--type=merge', '-p', '{}', '-o', 'json'],
    text,
  );
  return printed.split(/(?<=^\})\n(?=\{)/m).map(parseJson);
}

const judge = async (text: string) => (await objectsOf(text)).map(({ spec }) => spec);

test('scalars without quotes have the type and value that kubectl gives them', async () => {
  const named =
    `y Y yes Yes YES yEs on On ON oN n N no off Off OFF true True tRUE ~ null Null NULL nULL 0644 0o644
    0x1F 0B101 0b-1 1_000 1e3 089 12:30:45 2024-01-01 2001-12-14T21:59:43Z = . 12e4567 .5_0 ._5 1e-400 .Nan +.nan
    9007199254740995 9223372036854775807 9223372036854775808 -9223372036854775809 18446744073709551616 1e18 1e21
    0xFFFFFFFFFFFFFFFFF 0x1p4`.split(/\s+/);
  const generated = fc
    .sample(numberLike, { seed: 1, numRuns: 20_000 })
    .filter((text) => !/^-$|:$/.test(text));
  const scalars = [...new Set([...named, ...generated])];
  const text = `${HEAD}spec:\n${scalars.map((scalar) => `- ${scalar}\n`).join('')}`;
  const [theirs] = await judge(text);
  const ours = readYaml(text).spec;
  const differing = scalars.filter((_, index) => ours[index] !== theirs[index]);
  expect(theirs).toHaveLength(scalars.length);
  expect(differing).toEqual([]);
});

test.each(['\n', '\r\n'])('kubectl reads back what we write, with line ends of %j', async (lineEnd) => {
  const spec = [
    ...fc.sample(awkwardText, { seed: 2, numRuns: 4000 }),
    ...fc.sample(json, { seed: 3, numRuns: 600 }),
    { ['k'.repeat(2000)]: { a: 1 } },
  ];
  const [theirs] = await judge((HEAD + writeYaml({ spec })).replaceAll('\n', lineEnd));
  expect(theirs).toEqual(spec);
});

const object = (spec: string) =>
  `{"apiVersion":"example.org/v1","kind":"Sample","metadata":{"name":"a"},"spec":${spec}}`;

test.each([
  ['typed keys', `${HEAD}spec: {on: a, No: b, 0x10: c, 010: d, 1.50: e, 2024-01-01: f, "y": g}`],
  ['a merge', `${HEAD}a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nspec: {<<: [*a, *b], p: 3, "<<": 4}`],
  ['a key before a merge', `${HEAD}a: &a {p: 1}\nspec: {p: 0, <<: *a}`],
  ['an anchor set twice', `${HEAD}spec: [&a 1, *a, &a 2, *a]`],
  ['tags', `${HEAD}spec: [!!str 1, !!int "2", !!float 3, !!bool "yes", !!null "", ! 4]`],
  [
    'a BOM and CRLF',
    `\ufeff${HEAD}spec:\n  a: |\n    b\n\n    c\n  d: "e\n\n    f"\n  g: >\n    h\n    i\n`.replaceAll(
      '\n',
      '\r\n',
    ),
  ],
  ['no final line break', `${HEAD}spec: |\n  a`],
  [
    'empty documents',
    `---\n# none\n---\n${HEAD}spec: 1\n---\n\n--- # next\n${HEAD}spec: 2\n...\n---\nnull\n---\n`,
  ],
  ['--- in a block', `${HEAD}spec: |\n  a\n  ---\n  b\n`],
  ['brackets over lines', `${HEAD}spec:\n  a: [\n    1,\n  ]\n  b: {c: , d: "e"}\n`],
  ['JSON', object('{\n\t"a": ["\\ud83d\\ude00\\/", "\u2028\x7f", 9007199254740995, 1E3]\n}')],
  ['a repeated key', `${HEAD}spec:\n  a: {p: 1}\n  b: 2\n  a: {q: 1, q: 2}\n`],
  ['quotes that go on at the indent of their key', `${HEAD}spec:\n  a: "b\n  c"\n  d: 'e\nf'\n`],
  ['brackets that go on at the indent of their key', `${HEAD}spec:\n  a: [\n  b,\n  c\n  ]\n  d: {\ne: 1}\n`],
  ['a comment with no space before it', `${HEAD}spec:\n  a: "b"# note\n  c: [d]# note\n  e: f#g\n`],
  [
    'joined files that each have a BOM',
    `\ufeff${HEAD}spec: 1\n---\n\ufeff${HEAD}spec: 2\n--- # b\r\n\ufeff# c\n${HEAD}`,
  ],
  ['a block that ends with a line of spaces', `${HEAD}spec: |2\n   a\n    \n`],
  ['U+FFFD', `${HEAD}spec: [\ufffd, "\ufffd"]`],
  ['!!binary', `${HEAD}spec:\n- !!binary w6k=\n- !!binary |\n  aGVs\n  bG8=\n`],
  [
    'empty items and values',
    `${HEAD}spec:\n-\n- # none\n- &a\n- *a\n- b:\n  c: !!str\n  ? d\n  : e\n- - \n  - 1\n- [f: 1, g: ]\n`,
  ],
  [
    'anchors and tags in each place',
    `${HEAD}spec:\n- &a\n  b: 1\n- &c d: &e\n    2\n- !!str\n  3\n- *c : *e\n- &f\n  [*a]\n- *f\n- &g |\n  h\n- *g\n`,
  ],
  ['a stream of JSON', `${object('[{},{}]')}\n${object('2')}${object('3')}`],
])('%s: the same as kubectl', async (_, text) => {
  expect(readYamlDocuments(text).map(({ value }) => value.spec)).toEqual(await judge(text));
});

test.each([
  '.inf',
  '.nan',
  '{~: 1}',
  '*nowhere',
  '&a [*a]',
  '{<<: 1}',
  '"\\q"',
  'a\x01',
  '{[a]: 1}',
  '!!int a',
])('like kubectl, we refuse %j', async (spec) => {
  await expect(judge(`${HEAD}spec: ${spec}`)).rejects.toThrow(/error/);
  expect(() => readYaml(`${HEAD}spec: ${spec}`)).toThrow(/^Line 4: /);
});

test.each([
  ['an unknown tag', '!abc def'],
  ['bytes that are not text', '!!binary /w=='],
  ['a key with no colon', '{app:web}'],
  ['a key that would be rounded', '{3.14159265: a}'],
  ['an unseen line break', '"a\u2028b"'],
  ['an empty item that ends an inner list', '\n- -\n- a'],
  ['unquoted text that goes on at the indent of its key', '[a\nb]'],
  ['a comment straight after |', '|# note\n  a'],
  ['a tag before an anchored key', '!!map\n  &a b: c'],
  ['an anchor before a tagged key', '&a\n  !!str b: c'],
  ['an empty tagged value before an anchored key', '\n  a: !!str\n  &k b: 1\n  c: *k'],
  ['an empty anchored value before a tagged key', '\n  a: &k\n  !!str on: 1'],
])('as the manual says, we refuse %s, which kubectl takes', async (_, spec) => {
  expect(await judge(`${HEAD}spec: ${spec}`)).toHaveLength(1);
  expect(() => readYaml(`${HEAD}spec: ${spec}`)).toThrow(/^Line \d: /);
});

test.skipIf(!corpus)(
  'kube-prometheus reads as it does for kubectl, also once we have written it',
  async () => {
    const folder = join(corpus!, 'kube-prometheus');
    const files = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.yaml'));
    const text = (await Promise.all(files.map((name) => readFile(join(folder, name), 'utf8')))).join(
      '\n---\n',
    );
    const ours = readYamlDocuments(text).flatMap(({ value }) => value.items ?? [value]);
    expect(ours).toHaveLength(131);
    expect(await objectsOf(text)).toEqual(ours);
    expect(await objectsOf(ours.map(writeYaml).join('---\n'))).toEqual(ours);
  },
  120_000,
);
