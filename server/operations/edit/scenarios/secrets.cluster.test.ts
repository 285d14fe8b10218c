import { beforeAll, expect, test } from 'vitest';
import { editRequest, openDraft, reduceDraft } from '#core/draft/draft.ts';
import { takeValueAs, toggleValue } from '#core/draft/rewrite-draft.ts';
import { refOf } from '#core/object/identity.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';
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

const typed = (draft, from, to) => reduceDraft(draft, { type: 'typed', text: draft.text.replace(from, to) });
const send = (object, draft) => editObject(client, refOf(object), { ...editRequest(draft), take: 'all' });
const rotate = (object) =>
  update('rotator', object, [{ op: 'replace', path: '/data/password', value: base64('rotated') }]);

async function revealed(object) {
  const draft = openDraft((await open(object)).view);
  return reduceDraft(draft, toggleValue(draft, 'password', { encoding: 'text', value: VALUE }));
}

test('a value that was only revealed is no edit, and its rotation stands', async () => {
  const object = await stored();
  const draft = typed(await revealed(object), 'metadata:', 'metadata:\n  labels: {seen: once}');
  await rotate(object);
  expect(summary(await send(object, draft))).toEqual(['add metadata.labels.seen']);
  expect((await live(object)).data.password).toBe(base64('rotated'));
});

test('a revealed value that is typed over is stale only if it was rotated', async () => {
  const [labelled, rotated] = [await stored(), await stored()];
  const drafts = [await revealed(labelled), await revealed(rotated)].map((draft) =>
    typed(draft, VALUE, 'mine'),
  );
  await update('labeller', labelled, [{ op: 'add', path: '/metadata/labels', value: { a: 'b' } }]);
  await rotate(rotated);
  await send(labelled, drafts[0]);
  expect((await live(labelled)).data.password).toBe(base64('mine'));
  const refusal = await send(rotated, drafts[1]).catch((error) => error.toBody());
  expect(refusal).toMatchObject({
    code: 'stale',
    overlaps: [{ pointer: '/data/password', mine: '<hidden>' }],
  });
});

test.each([
  ['postgres', 'binary', 'text', base64('postgres')],
  ['postgres', 'binary', 'binary', 'postgres'],
  ['hunter2!', 'plain', 'text', base64('hunter2!')],
])('%s under data is questioned as %s, and stored as %s', async (value, encoding, meaning, expected) => {
  const object = await stored();
  const draft = typed(openDraft((await open(object)).view), 'password: <hidden>', `password: ${value}`);
  const refusal = await send(object, draft).catch((error) => error.toBody());
  expect(refusal.problems).toMatchObject([{ pointer: '/data/password', encoding }]);
  expect(JSON.stringify(refusal)).not.toContain(value);
  expect((await live(object)).data).toEqual(object.data);

  const answered = reduceDraft(draft, takeValueAs(draft, 'password', meaning));
  expect((await send(object, answered)).warnings).toEqual([]);
  expect((await live(object)).data).toEqual({ ...object.data, password: expected });
});

test('a yes to binary holds for that value only', async () => {
  const object = await stored();
  const saving = edit(object, (draft) => (draft.data.password = 'postgres'), { binary: [BINARY] });
  await expect(saving).rejects.toThrow('decodes to binary');
});

test('a caller that cannot be asked about binary is warned, and its value is stored', async () => {
  const object = await stored();
  const warnings = [expect.stringMatching(/^data.password is read as base64, and decodes to binary/)];
  expect(await edit(object, (draft) => (draft.data.password = BINARY))).toMatchObject({ warnings });
  expect((await live(object)).data.password).toBe(BINARY);
  const change = { merge: { data: { password: 'postgres' } } };
  expect(await changeObject(client, refOf(object), { change })).toMatchObject({ warnings });
});
