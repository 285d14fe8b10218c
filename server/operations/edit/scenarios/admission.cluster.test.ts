import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { repairOwnership } from '#server/operations/objects/ownership.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { previewResume } from '#server/operations/pause/resume-preview.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';
import { injectSidecar, pinImage, stamp } from '#test/admission.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { access, apply, client, newNamespace, webhooks } from '#test/cluster.ts';
import { edit, heldBy, live, open, summary } from '#test/editing.ts';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { configMap, deployment } from '#test/objects.ts';

const IMAGE = 'spec.template.spec.containers[api].image';
const ROLLOUTS = { switch: 'deployment' };
const containers = (object) => object.spec.template.spec.containers;
const setImage = (draft) => (containers(draft)[0].image = 'shop/api:2');
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

const mutate = (resource, handler, options = {}) =>
  webhooks.mutating({ namespace, resources: [resource], ...options }, handler);
const running = () => apply('git', deployment(namespace, undefined, { paused: false }));

describe('node ports', () => {
  const service = (port) =>
    apply('git', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: uniqueName('web'), namespace },
      spec: { type: 'NodePort', ports: [{ name: 'http', port: 80, ...port }] },
    });

  test('a new one is a placeholder in the preview, and the real one in the reply', async () => {
    const object = await service({});
    const add = (draft) => draft.spec.ports.push({ name: 'admin', port: 81 });
    expect((await edit(object, add, { dryRun: true })).changes[0].note).toMatch(/nodePort.*placeholder/);
    const { changes, warnings } = await edit(object, add);
    expect(changes).toMatchObject([{ after: (await live(object)).spec.ports[1] }]);
    expect(warnings).toEqual([]);
  });

  test('one that is deleted as its port is renamed is assigned anew', async () => {
    // The cluster assigns from the top of the range first, so nothing else takes this one.
    const object = await service({ nodePort: 30_014 });
    onTestFinished(() =>
      client.request({
        method: 'DELETE',
        path: ['api', 'v1', 'namespaces', namespace, 'services', object.metadata.name],
      }),
    );
    const unpin = (name) => (draft) => delete Object.assign(draft.spec.ports[0], { name }).nodePort;
    expect(await edit(object, unpin('http'))).toMatchObject({
      changes: [],
      warnings: [expect.stringMatching(/nodePort stays/)],
    });

    const { changes } = await edit(object, unpin('web'));
    const [{ nodePort }] = (await live(object)).spec.ports;
    expect(nodePort).not.toBe(30_014);
    expect(changes).toMatchObject([{ after: 'web' }, { before: 30_014, after: nodePort }]);
  });
});

test('a typed field that the review showed rewritten is ours, since that change was approved', async () => {
  const object = await apply('git', deployment(namespace));
  await mutate('deployments', pinImage('shop/api:pinned'));
  const result = await edit(object, setImage);
  expect(result.changes).toMatchObject([
    { after: 'shop/api:pinned', note: expect.stringMatching(/differently/) },
  ]);
  expect([result.deviations, await heldBy(object)]).toEqual([undefined, [IMAGE]]);
});

describe('a webhook that skips dry runs', () => {
  test('has its image and its warning reported, and the image is not ours', async () => {
    const object = await apply('git', deployment(namespace));
    await mutate('deployments', pinImage('shop/api:pinned'), { skipDryRuns: true });
    const result = await edit(object, setImage);
    expect(result).toMatchObject({
      changes: [{ before: 'shop/api:1', after: 'shop/api:pinned' }],
      deviations: [{ previewed: 'shop/api:2', stored: 'shop/api:pinned', expected: false }],
      warnings: [expect.stringContaining(`differs from the preview at ${IMAGE}`), 'the image is pinned'],
    });
    expect(await heldBy(object)).toEqual([]);
  });

  test.for(['shop/api:pinned', 'shop/api:1'])(
    'and stores %s is reported when the reply is lost',
    async (stored) => {
      const object = await apply('git', deployment(namespace));
      await mutate('deployments', pinImage(stored), { skipDryRuns: true });
      const proxy = await startFaultProxy(access);
      onTestFinished(() => proxy.close());
      const { save } = await open(object, proxy.client);
      proxy.inject(WRITE, 'drop-reply', 1);
      expect(await save(setImage)).toMatchObject({ deviations: [{ previewed: 'shop/api:2', stored }] });
      expect(await heldBy(object)).toEqual([]);
      expect((await heldBy(object, 'git')).includes(IMAGE)).toBe(stored === 'shop/api:1');
    },
  );

  test('and keeps the old image leaves it with its owner, and nothing to undo', async () => {
    const object = await apply('git', deployment(namespace));
    await mutate('deployments', pinImage('shop/api:1'), { skipDryRuns: true });
    expect(await edit(object, setImage)).toMatchObject({
      changes: [],
      undo: undefined,
      restart: undefined,
      deviations: [{ stored: 'shop/api:1' }],
    });
    expect(await heldBy(object)).toEqual([]);
    expect(await heldBy(object, 'git')).toContain(IMAGE);
  });
});

describe.each([false, true])('a webhook that stamps each write (skips dry runs: %s)', (skipDryRuns) => {
  test('rolls the Pods once for each edit, and a claim that is left is named', async () => {
    const object = await apply('git', deployment(namespace));
    const { requests } = await mutate('deployments', stamp('/spec/template/metadata'), { skipDryRuns });
    const writes = () =>
      requests.filter(
        ({ dryRun, name, options }) =>
          !dryRun && name === object.metadata.name && options.fieldManager === 'kadastre-edit',
      );
    await edit(object, (draft) => (draft.metadata.labels = { tier: 'web' }));
    expect([writes().length, await heldBy(object)]).toEqual([1, ['metadata.labels.tier']]);

    const { warnings } = await edit(object, setImage);
    expect(writes()).toHaveLength(2);
    expect(warnings).toContainEqual(expect.stringMatching(/admission would change .*stamp.*claim is left/));
  });

  test('does not stand in the way of an undo', async () => {
    const map = await apply('git', configMap(namespace, { a: '1', b: '1' }));
    await mutate('configmaps', stamp('/metadata'), { skipDryRuns });
    const { undo, changes } = await edit(map, (draft) => (draft.data = { a: '2' }));
    expect(changes.find(({ untyped }) => untyped).after).toBe((await live(map)).metadata.annotations.stamp);
    const { written, earlier } = undo;
    await editObject(client, refOf(map), {
      uid: map.metadata.uid,
      base: written,
      draft: earlier.yaml,
      restores: earlier,
    });
    expect((await live(map)).data).toEqual({ a: '1', b: '1' });
  });

  test('does not hide that an edit landed when its reply is lost', async () => {
    await mutate('configmaps', stamp('/metadata'), { skipDryRuns });
    const map = await apply('git', configMap(namespace, { a: '1' }));
    const proxy = await startFaultProxy(access);
    onTestFinished(() => proxy.close());
    const { save } = await open(map, proxy.client);
    proxy.inject(WRITE, 'drop-reply', 1);
    const result = await save((draft) => (draft.data.a = '2'));
    expect(result).toMatchObject({ method: 'apply', undo: {} });
    expect(summary(result)).toContain('replace data.a from git');
  });
});

test('a claim is left where the dry run of giving it up shows a change', async () => {
  const object = await apply('git', deployment(namespace));
  await mutate('deployments', stamp('/metadata'));
  const { warnings } = await edit(object, setImage);
  expect(warnings).toEqual([expect.stringMatching(/would change metadata.annotations.stamp.*claim is left/)]);
});

describe('a sidecar injector that came after the Deployment', () => {
  const SIDECAR = expect.stringMatching(/also adds spec.template.spec.containers\[sidecar\]\./);
  const ASKS = { code: 'conflict', details: { sideEffects: [SIDECAR] } };
  const names = async (object) => containers(await live(object)).map(({ name }) => name);

  test('shows in the preview of a repair, which then needs a yes to just that', async () => {
    const object = await running();
    await mutate('deployments', injectSidecar);
    const repair = (options) =>
      repairOwnership(client, refOf(object), {
        action: 'release',
        from: { manager: 'git', operation: 'Apply' },
        pointers: ['/spec/selector'],
        ...options,
      });
    const { sideEffects } = await repair({ dryRun: true });
    expect(sideEffects).toEqual([SIDECAR]);
    expect(sideEffects[0]).toContain('This restarts the only Pod.');
    await expect(repair({})).rejects.toMatchObject(ASKS);
    await expect(repair({ confirm: true, accept: ['something else'] })).rejects.toMatchObject(ASKS);
    expect(await names(object)).toEqual(['api']);
    expect(await repair({ accept: sideEffects })).toMatchObject({ sideEffects });
    expect(await names(object)).toEqual(['api', 'sidecar']);
  });

  test('makes a pause ask, and the resume after it need not', async () => {
    const object = await running();
    await mutate('deployments', injectSidecar);
    await expect(pauseObject(client, refOf(object), ROLLOUTS)).rejects.toMatchObject(ASKS);
    expect(await names(object)).toEqual(['api']);
    expect(
      (await pauseObject(client, refOf(object), { ...ROLLOUTS, confirm: true })).warnings,
    ).toContainEqual(SIDECAR);
    await resumeObject(client, refOf(object), {});
    expect((await live(object)).spec.paused).toBeFalsy();
  });

  test('shows in the preview of a resume, which asks', async () => {
    const object = await running();
    await pauseObject(client, refOf(object), ROLLOUTS);
    await mutate('deployments', injectSidecar);
    const { sideEffects } = await previewResume(client, refOf(object));
    expect(sideEffects).toEqual([SIDECAR]);
    await expect(resumeObject(client, refOf(object), {})).rejects.toMatchObject(ASKS);
    expect(await names(object)).toEqual(['api']);
    await resumeObject(client, refOf(object), { accept: sideEffects });
    expect(await names(object)).toEqual(['api', 'sidecar']);
  });

  test('is not asked about twice when an edit that shows it pauses first', async () => {
    const object = await running();
    await mutate('deployments', injectSidecar);
    await edit(object, setImage, { pause: ROLLOUTS });
    expect(await live(object)).toMatchObject({ spec: { paused: true } });
  });
});

test('a pause that admission only annotates goes ahead, and says so', async () => {
  const object = await running();
  await mutate('deployments', stamp('/metadata'));
  const { warnings } = await pauseObject(client, refOf(object), ROLLOUTS);
  expect(warnings).toContainEqual(expect.stringMatching(/also adds metadata.annotations.stamp/));
  await resumeObject(client, refOf(object), {});
  expect((await live(object)).spec.paused).toBeFalsy();
});
