import { expect, onTestFinished, test } from 'vitest';
import { getObject } from '#server/cluster/resources/objects.ts';
import { access, client, kubectl, newNamespace } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployFromGit } from '#test/gitops.ts';
import { editObject } from './edit.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';

const THE_EDIT = { method: 'PATCH', path: /^(?!.*dryRun).*fieldManager=kadastre-edit/ };
const PAUSE = { switch: 'flux-object', reason: 'hotfix' };

async function setUp(kind = 'ConfigMap') {
  const namespace = await newNamespace();
  const ref = { apiVersion: 'v1', kind, namespace, name: 'flags' };
  const manifest = { apiVersion: 'v1', kind, metadata: { namespace, name: 'flags' }, data: { mode: 'Z2l0' } };
  const { reconcile } = await deployFromGit(client, namespace, [manifest]);
  const { uid, resourceVersion, yaml } = await readObject(client, ref);
  const draft = yaml.replace(/mode: .*/, 'mode: Zml4');
  const request = { uid, resourceVersion, base: yaml, draft, take: 'all', pause: PAUSE };
  const state = async () => ({
    fixed: (await getObject(client, ref)).data.mode === 'Zml4',
    paused: (await readReconcilers(client, ref)).switches.filter(({ pause }) => pause).map(({ id }) => id),
  });
  return { namespace, ref, request, reconcile, state };
}

async function newProxy() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

test.each(['ConfigMap', 'Secret'])('the edit of a %s holds under its pause', async (kind) => {
  const { ref, request, reconcile, state } = await setUp(kind);
  const { changes } = await editObject(client, ref, request);
  expect(changes).toMatchObject([{ pointer: '/data/mode', forecast: { verdict: 'stays' } }]);
  await reconcile();
  expect(await state()).toEqual({ fixed: true, paused: ['flux-object'] });
});

test('a Secret that someone rotates during the pause is still stale', async () => {
  const { namespace, ref, request, state } = await setUp('Secret');
  let rotated = false;
  const racing = Object.assign(Object.create(client), {
    async request(sent) {
      const reply = await client.request(sent);
      if (!rotated && sent.query?.fieldManager === 'kadastre-pause' && !sent.query.dryRun) {
        rotated = true;
        await kubectl(['-n', namespace, 'patch', 'secret/flags', '-p', '{"data":{"mode":"bmV3"}}']);
      }
      return reply;
    },
  });
  await expect(editObject(racing, ref, request)).rejects.toMatchObject({ code: 'stale' });
  expect(await state()).toEqual({ fixed: false, paused: [] });
});

test('a dry run, an empty edit and an invalid one pause nothing', async () => {
  const { ref, request } = await setUp();
  await editObject(client, ref, { ...request, dryRun: true });
  await editObject(client, ref, { ...request, draft: request.base });
  const draft = request.base.replace('mode:', 'no spaces:');
  await expect(editObject(client, ref, { ...request, draft })).rejects.toMatchObject({ code: 'invalid' });
  expect((await readObject(client, ref)).resourceVersion).toBe(request.resourceVersion);
});

test.each([{ status: 403 }, { status: 429 }])(
  'an edit that fails (%o) takes back its pause and no other',
  async (fault) => {
    const { ref, request, state } = await setUp();
    await pauseObject(client, ref, { switch: 'flux-suspend' });
    const proxy = await newProxy();
    proxy.inject(THE_EDIT, fault);
    await expect(editObject(proxy.client, ref, request)).rejects.toThrow('The pause was taken back.');
    expect(await state()).toEqual({ fixed: false, paused: ['flux-suspend'] });
  },
);

test('an edit that fails leaves a pause that was there before', async () => {
  const { ref, request, state } = await setUp();
  await pauseObject(client, ref, PAUSE);
  await expect(editObject(client, ref, { ...request, take: [] })).rejects.toMatchObject({
    code: 'conflict',
  });
  expect(await state()).toEqual({ fixed: false, paused: ['flux-object'] });
});

test.each([{ status: 504 }, 'cut'])('the pause stays while the edit may yet land (%o)', async (fault) => {
  const { ref, request, state } = await setUp();
  const proxy = await newProxy();
  proxy.inject(THE_EDIT, fault);
  await expect(editObject(proxy.client, ref, request)).rejects.toThrow(/may or may not.*The pause stays/);
  expect(await state()).toEqual({ fixed: false, paused: ['flux-object'] });
});
