import { expect, test } from 'vitest';
import { toFieldsV1, setOf } from '#core/fields/field-set.ts';
import { ownedFields } from '#core/fields/owned-fields.ts';
import { readYaml } from '#core/yaml/read.ts';
import { blame } from './blame.ts';
import { legendOf } from './legend.ts';
import { runsOf } from './runs.ts';

const yaml = `kind: Sample
metadata:
  name: api
  labels:
    app: api
    debug: "true"
spec:
  env:
    - name: A
      value: a
    - name: B
      value: |
        one
        two
  policy: Always
  args:
    - x
    - z
status:
  ready: 1
`;

const NOW = Date.parse('2025-02-11T01:00:00Z');
const shape = { fields: { spec: { fields: { env: { keys: ['name'] } } } } };
const entry = (manager, paths, more = {}) => ({
  manager,
  operation: 'Apply',
  time: '2025-01-01T00:00:00Z',
  fieldsV1: toFieldsV1(
    setOf(paths.map((path) => path.split('/').map((step) => (step.startsWith('k:') ? step : `f:${step}`)))),
  ),
  ...more,
});
const item = (name) => ['', '/name', '/value'].map((field) => `spec/env/k:{"name":"${name}"}${field}`);
const live = readYaml(yaml);
live.metadata.managedFields = [
  entry('kustomize-controller', ['metadata/labels', 'metadata/labels/app', ...item('A'), 'spec/args']),
  entry('helm', [...item('A'), ...item('B')]),
  entry('kadastre-edit', ['metadata/labels/debug']),
  entry('kubelet', ['status/ready'], { operation: 'Update', subresource: 'status' }),
];
const view = { yaml, shape, fields: ownedFields(live, shape) };

const gutter = (draft) =>
  runsOf(blame(draft, view), NOW).map(({ start, end, label }) => `${start}-${end} ${label}`);
const changed = (draft) => draft.split('\n').filter((_, index) => blame(draft, view)[index].changed);

test('labels each run of lines', () => {
  expect(gutter(yaml)).toEqual([
    '5-5 Flux',
    '6-6 Kadastre · 41d ago',
    '9-10 Flux +1',
    '11-14 Helm',
    '15-15 no owner',
    '16-18 Flux · whole list',
    '20-20 kubelet',
  ]);
});

test('tells identity, structure and status from fields with no owner', () => {
  const marks = blame(yaml, view);
  expect(marks.slice(0, 3).map(({ kind }) => kind)).toEqual(['identity', 'structure', 'identity']);
  expect(marks[3]).toMatchObject({ kind: 'structure', owners: [{ manager: 'kustomize-controller' }] });
  expect(marks.slice(17).map(({ status }) => status)).toEqual([false, true, true, false]);
});

test('the legend counts fields, not lines or status', () => {
  expect(legendOf(blame(yaml, view))).toEqual({
    owners: [
      { name: 'Flux', count: 4 },
      { name: 'Helm', count: 4 },
      { name: 'Kadastre', count: 1 },
      { name: 'kubelet', count: 0 },
    ],
    unowned: 1,
  });
});

test('marks follow items past an inserted one', () => {
  const draft = yaml.replace('    - name: A', '    - name: NEW\n    # note\n    - name: A');
  expect(gutter(draft).slice(2, 5)).toEqual(['9-9 your change', '11-12 Flux +1', '13-16 Helm']);
  expect(blame(draft, view)[11]).toMatchObject({
    path: ['f:spec', 'f:env', 'k:{"name":"A"}', 'f:value'],
    pointer: '/spec/env/1/value',
  });
});

test('a reordered list is a change of the list, and its items keep their owners', () => {
  const a = '    - name: A\n      value: a\n';
  const draft = yaml.replace(a, '').replace('  policy', `${a}  policy`);
  expect(gutter(draft).slice(2, 5)).toEqual(['8-8 your change', '9-12 Helm', '13-14 Flux +1']);
});

test.each([
  ['other quoting and a comment', 'app: api', "app: 'api' # same", []],
  ['a type', '"true"', 'true', ['    debug: true']],
  ['a new map', '  policy', '  a:\n    b: 1\n  policy', ['  a:', '    b: 1']],
  ['an item put into an atomic list', '    - z', '    - w\n    - z', ['    - w']],
  ['an item taken from an atomic list', '    - x\n', '', ['  args:']],
])('changed lines after %s', (_, from, to, lines) => {
  expect(changed(yaml.replace(from, to))).toEqual(lines);
});

test('a changed line still names who would lose it', () => {
  expect(blame(yaml.replace('app: api', 'app: web'), view)[4]).toMatchObject({
    changed: true,
    owners: [{ manager: 'kustomize-controller' }],
  });
});

test.each([
  ['in flow style', 'metadata:\n  labels: {app: api, debug: "true"}'],
  ['behind an alias', 'a: &a {app: api, debug: "true"}\nmetadata:\n  labels: *a'],
])('fields that share a line %s show all their owners', (_, draft) => {
  expect(blame(draft, view).at(-1)).toMatchObject({
    kind: 'owned',
    changed: false,
    pointer: '/metadata/labels',
    owners: [{ manager: 'kustomize-controller' }, { manager: 'kadastre-edit' }],
  });
});

test('an empty draft is one blank line, and a broken one is refused', () => {
  expect(blame('', view)).toMatchObject([{ kind: 'blank' }]);
  expect(() => blame('a: [', view)).toThrow(/^Line 1/);
});

test('keys that look like paths are plain keys, and an unknown key in managedFields spoils only itself', () => {
  const text = 'data:\n  example.org/a.b: 1\n  f:x: 2\n  t~1: 3\n';
  const fieldsV1 = { 'f:data': { 'f:example.org/a.b': {}, 'f:f:x': {}, 'z:?': {}, 'k:{': {}, 'f:t~1': {} } };
  const object = {
    data: readYaml(text).data,
    metadata: { managedFields: [entry('helm', [], { fieldsV1 })] },
  };
  const marks = blame(text, { yaml: text, shape: {}, fields: ownedFields(object, {}) });
  expect(marks.filter(({ kind }) => kind === 'owned').map(({ pointer }) => pointer)).toEqual([
    '/data/example.org~1a.b',
    '/data/f:x',
    '/data/t~01',
  ]);
});

test('in a file, only the lines that were typed are changed', () => {
  const draft = yaml.replace('value: a', 'value: a\n    # why').replace('two', 'too\n        three');
  expect(changed(draft).map((line) => line.trim())).toEqual(['too', 'three']);
  expect(changed(yaml.replace('        one\n', ''))).toEqual(['      value: |']);
});
