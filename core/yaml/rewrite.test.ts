import fc from 'fast-check';
import { expect, test } from 'vitest';
import { json, jsonObject } from '#test/json-arbitraries.ts';
import { readYaml } from './read.ts';
import { rewriteYaml } from './rewrite.ts';
import { writeYaml } from './write.ts';

const DRAFT = `# why
metadata:
    name: 'api'   # odd spacing
    mode: 0440

spec:
  containers:
  - name: api
    image: api:1 # pinned
    args: [ a, "b" ]
  # the sidecar
  - name: proxy
    script: |
      run

  paused:
# end
`;

const API = '  - name: api\n    image: api:1 # pinned\n    args: [ a, "b" ]\n';

const EDITS = [
  ['nothing', '', ''],
  ['a scalar, keeping its comment', 'api:1 #', 'api:2 #'],
  ['an empty value', 'paused:', 'paused: true'],
  ['a new key, after its neighbour', '    mode', '    team: shop\n    mode'],
  ['a new first key of an item', '- name: api', '- tty: true\n    name: api'],
  ['a removed key', '    mode: 0440\n', ''],
  ["an item's first key removed", '- name: proxy\n    script', '- script'],
  ['a new first item', API, `  - name: init\n${API}`],
  ['a new last item', '      run\n', '      run\n  - name: log\n'],
  ['a block scalar', '      run\n', '      run\n      stop\n'],
  ['a scalar that becomes a map', 'image: api:1 # pinned', 'image: # pinned\n      tag: one'],
  ['an item in brackets', '[ a, "b" ]', '[ c, "b", d ]'],
];

test.each(EDITS)('changes only the lines of %s', (_, from, to) => {
  const wanted = DRAFT.replace(from, to);
  for (const dress of [(text) => text, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    expect(rewriteYaml(dress(DRAFT), readYaml(wanted))).toBe(dress(wanted));
  }
});

test.each([
  ['moves an item with its comment', '- a\n- b # B\n# C\n- c\n', ['a', 'c', 'b'], '- a\n# C\n- c\n- b # B\n'],
  [
    'keeps the comment above a removed key',
    'a: 1\n# note\nb: 2\nc: 3\n',
    { a: 1, c: 3 },
    'a: 1\n# note\nc: 3\n',
  ],
  ['keeps the order typed', 'b: 1\na: 1', { a: 2, b: 1 }, 'b: 1\na: 2'],
  [
    'spells out an alias that must not follow',
    'a: &x 1 # one\nb: *x\n',
    { a: 2, b: 1 },
    'a: &x 2 # one\nb: 1\n',
  ],
  [
    'overrides a merged key',
    'a: &x {p: 1}\nb:\n  <<: *x\n  q: 1\n',
    { a: { p: 1 }, b: { p: 2, q: 1 } },
    'a: &x {p: 1}\nb:\n  <<: *x\n  q: 1\n  p: 2\n',
  ],
  ['keeps JSON as JSON', '{\n  "a": "x"\n}\n', { a: 'z', b: ['c'] }, '{\n  "a": "z",\n  "b": ["c"]\n}\n'],
  ['removes a repeated key both times', 'a: 1 # one\nb: 1\nb: 2\n', { a: 1 }, 'a: 1 # one\n'],
  ['writes anew what is not YAML', 'a: [', { a: 1 }, 'a: 1\n'],
  ['writes anew when an anchor in use goes', 'a: &x 1\nb: *x\n', { b: 1 }, 'b: 1\n'],
])('%s', (_, text, value, wanted) => {
  expect(rewriteYaml(text, value)).toBe(wanted);
});

/** Replaces, removes or inserts one value, at the place that `choices` lead to. */
function edited(value, [choice, ...choices], fresh) {
  if (typeof value !== 'object' || value === null || choice === undefined) return fresh;
  const entries = Object.entries(value);
  const index = choice % (entries.length + 1);
  const [key, child] = entries[index] ?? [];
  if (key === undefined) entries.splice(choice % 3, 0, ['new', fresh]);
  else if (choice % 5 === 0) entries.splice(index, 1);
  else entries[index] = [key, edited(child, choices, fresh)];
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

test('any edit reads back exactly, and leaves the lines around it', () => {
  const around = (body) => `first:   'a' # kept\n${writeYaml({ body })}last:   'b' # kept\n`;
  const property = fc.property(
    jsonObject,
    fc.array(fc.nat(99), { maxLength: 4 }),
    json,
    (body, choices, fresh) => {
      const value = { first: 'a', body: edited(body, choices, fresh), last: 'b' };
      const text = rewriteYaml(around(body), value);
      expect(readYaml(text)).toEqual(value);
      expect(text).toMatch(/^first: {3}'a' # kept\n[^]*\nlast: {3}'b' # kept\n$/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
