import { expect, test } from 'vitest';
import { readSchema } from '#server/operations/objects/read.ts';
import { client } from '#test/cluster.ts';
import { completionsAt, helpAt } from './help.ts';
import { hintsOf } from './hints.ts';
import { kindsIn } from './outline.ts';

const TEXT = `apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  hostNetwork: on
  volumes: [{name: v, secret: {defaultMode: 0440}}]
  containers:
  - name: a
    imagePullPolicy: Always
    resources: {limits: {cpu: 0.5, memory: 1Gi, pods: 1}}
    livenessProbe: {tcpSocket: {port: http}}
    readinessProbe: {tcpSocket: {port: 80}}
---
apiVersion: v1
kind: Secret
data: {a: <hidden>}
`;
const schemas = await Promise.all(
  kindsIn(TEXT.split('\n')).map(async (kind) => (await readSchema(client, kind)).schema),
);

test('a repeated key is marked where its value is ignored, whatever the kind', () =>
  expect(hintsOf('a: 1\na: 2\n', schemas)).toEqual([
    { line: 1, message: expect.stringContaining('line 2') },
  ]));

test('what kubectl reads correctly gets no hint', () => expect(hintsOf(TEXT, schemas)).toEqual([]));

test.for([
  ['- name: a', '- name: on', 8, /Expected text.*quotes/],
  ['Always', 'Often', 9, /one of: Always/],
  ['hostNetwork', 'constructor', 5, /Pod has no field "constructor"/],
  ['{port: 80}', '{}', 12, /"port" is required/],
  ['data: {a:', 'spec: {a:', 16, /Secret has no field "spec"/],
])('%s as %s gets a hint', ([from, to, line, message]) => {
  expect(hintsOf(TEXT.replace(from, to), schemas)).toEqual([
    { line, message: expect.stringMatching(message) },
  ]);
});

test('completion and docs follow the indentation, also in text that does not parse', () => {
  const lines = TEXT.split('\n').toSpliced(9, 0, '    ima');
  const texts = (index, offset) => completionsAt(schemas[0], lines, index, offset).map(({ text }) => text);
  expect(texts(9, 7)).toEqual(expect.arrayContaining(['image: ', 'env:\n      - ']));
  expect(texts(9, 7)).not.toContain('name: ');
  expect(texts(8, 21)).toEqual(['Always', 'IfNotPresent', 'Never']);
  expect(helpAt(schemas[0], lines, 8, 6).description).toMatch(/^Image pull policy/);
});

test('both of two ports with one number and protocol get a hint', () => {
  const ports = (...items) =>
    `apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    ports:\n${items.map((item) => `    - {containerPort: ${item}}\n`).join('')}`;
  expect(hintsOf(ports('80', '80, protocol: UDP', '80, protocol: TCP'), schemas)).toEqual([
    { line: 7, message: 'Duplicate: the item on line 9 has the same containerPort and protocol.' },
    { line: 9, message: 'Duplicate: the item on line 7 has the same containerPort and protocol.' },
  ]);
});

test('a line of a CRLF file that lacks its ending gets a hint', () => {
  const text =
    'apiVersion: v1\nkind: Secret\nstringData:\n  f: "\\\n    a\\r\\n\\\n    new\n    b\\r\\n\\\n    "\n';
  expect(hintsOf(text, schemas)).toEqual([{ line: 6, message: expect.stringContaining('with \\r\\n\\ as') }]);
});
