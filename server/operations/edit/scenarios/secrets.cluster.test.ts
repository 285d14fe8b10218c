import { beforeAll, expect, test } from 'vitest';
import { apply, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live, open, summary, update } from '#test/editing.ts';
import { secret } from '#test/objects.ts';

const VALUE = 'correct-horse-battery';
const base64 = (value) => Buffer.from(value).toString('base64');
const BINARY = base64([0, 255, 254, 128, 10]);
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

const stored = () => apply('git', secret(namespace, { data: { password: base64(VALUE), key: BINARY } }));

function expectNoValue(shown, value = VALUE) {
  const text = JSON.stringify(shown);
  expect(text).not.toContain(value);
  expect(text).not.toContain(base64(value));
}

test('values read <hidden>, and a mask is never written back', async () => {
  const object = await stored();
  const { view, save } = await open(object);
  expect(view.yaml).toContain('password: <hidden>');
  expectNoValue(view);
  await save((draft) => (draft.metadata.labels = { seen: 'yes' }));
  expect((await live(object)).data).toEqual(object.data);
});

test('copies in annotations are hidden, and survive an edit', async () => {
  const manifest = secret(namespace, { stringData: { password: VALUE } });
  manifest.metadata.annotations = { hint: `postgres://app:${VALUE}@db`, team: 'payments' };
  await kubectl(['apply', '-f', '-'], JSON.stringify(manifest));
  const before = await live(manifest);
  const { view, save } = await open(manifest);
  expectNoValue(view);
  expect(view.yaml).toContain('team: payments');

  await save((draft) => (draft.metadata.labels = { seen: 'yes' }));
  expect((await live(manifest)).metadata.annotations).toEqual(before.metadata.annotations);
  const removal = await edit(manifest, (draft) => delete draft.metadata.annotations);
  expect(removal.changes).not.toEqual([]);
  expectNoValue(removal);
});

test('plain text is sent as data, and the review shows neither value', async () => {
  const object = await stored();
  const result = await edit(object, (draft) => (draft.stringData = { password: 'a-new-password' }));
  expect(result.changes).toMatchObject([
    { op: 'replace', pointer: '/data/password', before: '<hidden>', after: '<hidden>' },
  ]);
  expect((await live(object)).data).toEqual({ password: base64('a-new-password'), key: BINARY });
  expect(await heldBy(object)).toEqual(['data.password']);
});

test('a claim on stringData is a claim on data', async () => {
  const object = await apply('git', secret(namespace, { stringData: { password: VALUE } }));
  const { view, save } = await open(object);
  expect(view.fields).toMatchObject([{ pointer: '/data/password', owners: [{ manager: 'git' }] }]);
  expect(summary(await save((draft) => (draft.data.password = base64('other'))))).toEqual([
    'replace data.password from git',
  ]);
  // The server does not take a claim on stringData, so the next apply will set the value again.
  expect(await heldBy(object, 'git')).toEqual(['data.password']);
});

test.each([
  ['<hidden> under a new key', (draft) => (draft.data.copy = '<hidden>'), /data.copy is new/],
  ['a wrongly typed value', (draft) => (draft.data.password = [VALUE]), /data.password must be a string/],
  ['plain text under data', (draft) => (draft.data.password = VALUE), /not base64/],
  ['an unknown field', (draft) => (draft.dat = { password: VALUE }), /dat is not a field/],
  ['a wrong type elsewhere', (draft) => (draft.immutable = VALUE), /immutable must be true or false/],
  ['a bad key', (draft) => (draft.stringData = { 'a b': VALUE }), /valid config key/],
])('%s is refused with its cause and no value', async (_, change, cause) => {
  const refusal = await edit(await stored(), change).catch((error) => error.toBody());
  expect(refusal).toMatchObject({ code: 'invalid', message: expect.stringMatching(cause) });
  expectNoValue(refusal);
});

test('changing a hidden value is stale once the object has moved, and other edits are not', async () => {
  const object = await stored();
  const { save } = await open(object);
  await update('rotator', object, [
    { op: 'replace', path: '/data/password', value: base64('rotated-value') },
  ]);

  const refusal = await save((draft) => (draft.stringData = { password: VALUE })).catch((error) =>
    error.toBody(),
  );
  expect(refusal).toMatchObject({ code: 'stale', overlaps: [{ pointer: '/data/password' }] });
  expectNoValue(refusal);
  expectNoValue(refusal, 'rotated-value');
  await save((draft) => (draft.metadata.labels = { seen: 'yes' }));
  expect((await live(object)).data.password).toBe(base64('rotated-value'));
});

test('a value that a # cuts short is pointed out', async () => {
  const { saveText } = await open(await stored());
  const typed = (value) => saveText((text) => `${text}stringData:\n  password: ${value}\n`, { dryRun: true });
  expect((await typed('horse #9 staple')).warnings).toEqual([expect.stringMatching(/is a comment/)]);
  expect((await typed('"horse #9 staple"')).warnings).toEqual([]);
});

test('after a rotation, a URL with the old password stays hidden, and another copy is warned of', async () => {
  const manifest = secret(namespace, { data: { password: base64(VALUE), pin: base64('48213') } });
  manifest.metadata.annotations = { dsn: `pg://app:${VALUE}@db`, note: `was ${VALUE}`, pin: '48213' };
  await apply('git', manifest);
  const { warnings } = await edit(manifest, (draft) => (draft.stringData = { password: 'rotated' }));
  expect(warnings).toEqual([expect.stringMatching(/^The annotation note holds a copy/)]);
  expect((await open(manifest)).view.yaml).toMatch(/dsn: <hidden>[^]*pin: <hidden>\ndata/);
});
