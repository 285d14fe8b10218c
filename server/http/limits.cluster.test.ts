import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { corpus, kubeconfig, newNamespace } from '#test/cluster.ts';
import { largestConfigMap, OVERSIZED, OVERSIZED_JSON, startCapped, TAKING_YAML } from '#test/limits.ts';

let server;
let ref;
beforeAll(async () => {
  ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace: await newNamespace(), name: 'large' };
  server = await startCapped(inject('program'), kubeconfig);
});
afterAll(() => server.stop());

const post = (path, body) => server.send(path, path === '/object/edit' ? ref : {}, JSON.stringify(body));
const REFUSED = { status: 413, reply: { error: { message: expect.stringContaining('the limit of') } } };

test.each(Object.keys(OVERSIZED))('%s: every route refuses it, all at once, in 512 MB', async (name) => {
  const text = OVERSIZED[name]();
  const replies = Object.entries(TAKING_YAML).map(([path, bodyOf]) => post(path, bodyOf(text)));
  expect(await Promise.all(replies)).toMatchObject([REFUSED, REFUSED, REFUSED]);
});

test('a body with too many values is refused', async () => {
  expect(await server.send('/object/change', ref, OVERSIZED_JSON())).toMatchObject(REFUSED);
});

test('a long string beside a 64-bit integer is read in 512 MB', async () => {
  const body = `{"uid":9007199254740993,"change":"${'x'.repeat(16_000_000)}"}`;
  expect(await server.send('/object/change', ref, body)).toMatchObject({ status: 400 });
});

test('a ConfigMap of 1 MiB in 20,000 keys is created and edited in 512 MB', async () => {
  const created = await post('/object/create', { yaml: largestConfigMap(), namespace: ref.namespace });
  expect(created).toMatchObject({ status: 200 });
  const { uid, yaml: base } = (await server.send('/object', ref)).reply;
  const edited = await post('/object/edit', { uid, base, draft: base.replace('k7: v', 'k7: x\n  k7: w') });
  expect(edited.reply).toMatchObject({
    method: 'apply',
    warnings: [expect.stringMatching(/^Line \d+: This key is set again/)],
    changes: [{ after: `w${'v'.repeat(43)}` }],
  });
});

test('of thousands of wrong values, the first are placed and the rest counted', async () => {
  const data = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`k${index}`, index]));
  const yaml = JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'wrong' }, data });
  const { problems } = (await post('/object/create', { yaml, namespace: ref.namespace })).reply.error;
  expect(problems.slice(19)).toMatchObject([{ line: 1 }, { message: 'There are 1980 more.' }]);
});

test.skipIf(!corpus)('kube-prometheus and the largest CRDs are planned together in 512 MB', async () => {
  const names = (await readdir(corpus, { recursive: true })).filter((name) =>
    /^(kube-prometheus|crds)\/.*\.yaml$/.test(name),
  );
  const files = await Promise.all(
    names.map(async (name) => ({ name, text: await readFile(join(corpus, name), 'utf8') })),
  );
  // Other tests install some of these CRDs.
  const { reply } = await post('/bundle/apply', { files, dryRun: true, forceConflicts: true });
  expect(reply).toMatchObject({ type: 'done', ok: true });
});
