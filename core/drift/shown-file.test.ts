import { expect, test } from 'vitest';
import { shownFile } from './shown-file.ts';

const SETTINGS = { apiVersion: 'v1', kind: 'ConfigMap' };
const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const shown = (text, options = {}) =>
  shownFile(text, { object: SETTINGS, secrets: [], values: [], ...options });

test.each([
  ['a short value', 'kind: Secret\nstringData:\n  pin: "4711"\n'],
  ['several lines', 'kind: Secret\nstringData:\n  a: |\n    4711\n    4711\ntype: Opaque\n'],
  ['JSON', '{"kind": "Secret", "data": {"pin": "4711"}}'],
  ['an item of a List', 'kind: List\nitems:\n  - kind: Secret\n    data: { pin: "4711" }\n'],
  ['an anchor', 'kind: Secret\nmetadata: { annotations: { a: &pin "4711" } }\nstringData: { pin: *pin }\n'],
  ['an anchored map', 'shared: &all { pin: "4711" }\nkind: Secret\nstringData: *all\n'],
  ["a generator's literal", 'secretGenerator:\n  - name: a\n    literals:\n      - pin=4711\n'],
  ['an inline patch', 'patches:\n  - patch: |\n      kind: Secret\n      stringData: { pin: "4711" }\n'],
  [
    'a JSON Patch',
    'patches:\n  - target: { kind: Secret }\n    patch: \'[{path: /data/pin, value: "4711"}]\'\n',
  ],
  ['a comment', 'kind: Secret\nstringData:\n  # pin: "4711"\n  pin: other # was 4711\n'],
  ['a file that is no YAML', 'kind: Secret\nstringData:\n  pin: 4711\n{{ end }}: [\n'],
])("hides a Secret's value in %s, and keeps every line in its place", (_, text) => {
  expect(shown(text)).not.toContain('4711');
  expect(shown(text)).toContain('<hidden>');
  expect(shown(text).split('\n')).toHaveLength(text.split('\n').length);
});

test("keeps a Secret's keys, and the documents beside it", () => {
  const rest = 'type: Opaque\n---\nkind: ConfigMap\ndata:\n  colour: red # as agreed\n';
  expect(shown(`kind: Secret\ndata:\n  pin: NDcxMQ==\n${rest}`)).toBe(
    `kind: Secret\ndata:\n  pin: <hidden>\n${rest}`,
  );
});

test("hides the whole of a generator's file, and a patch's values", () => {
  expect(shown('pin=1\nkind=2\n', { object: SECRET })).toBe('<hidden>\n<hidden>\n');
  expect(shown('- { op: add, path: /data/pin, value: MQ== }\n', { object: SECRET })).not.toContain('MQ==');
});

test('hides a value that a chart puts into a Secret', () => {
  const secrets = [{ ...SECRET, data: { password: btoa('hunter2') } }];
  expect(shown('password: hunter2\nreplicas: 2\n', { secrets })).toBe('password: <hidden>\nreplicas: 2\n');
});
