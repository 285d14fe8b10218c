import { beforeAll, expect, test } from 'vitest';
import { joinMerges } from '#core/compare/bring.ts';
import { describePath, shortPath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { readTimeline } from '#server/operations/timeline/read.ts';
import { apply, client, kubectl, newNamespace, userWith, webhooks } from '#test/cluster.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { injectSidecar } from '#test/admission.ts';
import { compareObject } from './compare.ts';

let here, there;
beforeAll(async () => {
  [here, there] = await Promise.all([newNamespace(), newNamespace()]);
});

/** Makes the two under one name. */
async function pair(ours, theirs) {
  await apply('test', { ...theirs, metadata: { ...theirs.metadata, name: ours.metadata.name } });
  return refOf(await apply('test', ours));
}

const compare = async (ref, as = client) =>
  (await compareObject(as, { ...ref, with: 'namesake', otherNamespace: there })).differences;
const shown = (differences) => differences.filter(({ noise }) => !noise);

async function bring(ref, differences) {
  const merges = differences.flatMap((each) => each.bring ?? []);
  const merge = joinMerges(merges, (await readObject(client, ref)).shape);
  await changeObject(client, ref, { change: { merge }, take: 'all' });
}

test('what was set differs, noise is marked, and bringing it all across leaves no difference', async () => {
  const fromField = { valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } };
  const ours = deployment(here, [{ name: 'api', image: 'shop/api:1', env: [{ name: 'WHO', ...fromField }] }]);
  const theirs = structuredClone(ours);
  theirs.metadata = {
    namespace: there,
    labels: { tier: 'web', 'kustomize.toolkit.fluxcd.io/name': 'staging' },
  };
  theirs.spec.replicas = 3;
  theirs.spec.template.spec.containers = [
    {
      name: 'api',
      image: 'shop/api:latest',
      env: [{ name: 'WHO', value: 'me' }],
      readinessProbe: { httpGet: { port: 80 } },
    },
    { name: 'proxy', image: 'proxy:1' },
  ];
  const ref = await pair(ours, theirs);

  const differences = await compare(ref);
  expect(shown(differences).map(({ path }) => shortPath(path))).toEqual([
    'labels.tier',
    'spec.replicas',
    'containers[api].env[WHO].value',
    'containers[api].env[WHO].valueFrom',
    'containers[api].image',
    'containers[api].readinessProbe',
    'containers[proxy]',
  ]);
  const at = (name) => differences.find(({ path }) => path.at(-1) === `f:${name}`);
  expect(at('imagePullPolicy')).toMatchObject({ noise: 'default', live: 'IfNotPresent', other: 'Always' });
  expect(at('kustomize.toolkit.fluxcd.io/name').noise).toBe('generated');
  expect(at('kustomize.toolkit.fluxcd.io/name').bring).toBeUndefined();

  await bring(ref, shown(differences));
  expect(shown(await compare(ref))).toEqual([]);
});

test('the addresses and ports that two Services were given are noise', async () => {
  const service = (namespace) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'web', namespace },
    spec: { type: 'NodePort', ports: [{ port: 80 }] },
  });
  const differences = await compare(await pair(service(here), service(there)));
  expect(differences.map(({ path, noise }) => [path.at(-1), noise])).toEqual([
    ['f:clusterIP', 'generated'],
    ['f:clusterIPs', 'generated'],
    ['f:nodePort', 'default'],
  ]);
});

test("a Secret's values and their copies are compared, and neither shown nor brought across", async () => {
  const ours = secret(here, { stringData: { same: 'marker-same', pass: 'marker-ours' } });
  const theirs = secret(there, {
    stringData: { same: 'marker-same', pass: 'marker-theirs', extra: 'marker-extra' },
  });
  ours.metadata.annotations = { crossed: 'was marker-theirs' };
  theirs.metadata.annotations = { note: 'is marker-extra' };
  const differences = shown(await compare(await pair(ours, theirs)));

  expect(differences.map(({ path, live, other, bring }) => [describePath(path), live, other, bring])).toEqual(
    [
      ['data.extra', undefined, '<hidden>', undefined],
      ['data.pass', '<hidden>', '<hidden>', undefined],
      [
        'metadata.annotations.crossed',
        '<hidden>',
        undefined,
        { metadata: { annotations: { crossed: null } } },
      ],
      ['metadata.annotations.note', undefined, '<hidden>', undefined],
    ],
  );
});

test('a namesake that is missing, or that the user may not read, is an error and not a match', async () => {
  const alone = refOf(await apply('test', configMap(here, { a: '1' })));
  await expect(compare(alone)).rejects.toThrow(`has no ConfigMap ${there}/${alone.name}`);

  const ref = await pair(configMap(here, { a: '1' }), configMap(there, { a: '2' }));
  const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs: ['get'] }], here);
  await expect(compare(ref, user.client)).rejects.toMatchObject({ code: 'forbidden' });
});

test('a past version comes from what the cluster remembers, and says that it may be incomplete', async () => {
  const ref = refOf(await apply('test', deployment(here, undefined, { paused: false, replicas: 0 })));
  const target = ['-n', here, `deployment/${ref.name}`];
  await kubectl(['rollout', 'status', ...target]);
  for (const tag of [2, 3]) {
    await kubectl(['set', 'image', ...target, `api=shop/api:${tag}`]);
    await kubectl(['rollout', 'status', ...target]);
  }
  const { entries } = await readTimeline(client, ref);
  const past = (entry) => compareObject(client, { ...ref, with: 'past', entry });

  const { differences, partial } = await past(entries.find(({ revision }) => revision === 2).id);
  expect(differences).toMatchObject([{ live: 'shop/api:3', other: 'shop/api:1' }]);
  expect(partial).toBe(true);
  await expect(past('gone')).rejects.toThrow('not in the timeline');
});

/** Records the object through each patch, and compares it with how it was before the first. */
async function beforePatches(object, patches) {
  const ref = refOf(await apply('test', object));
  await readTimeline(client, ref);
  for (const patch of patches)
    await kubectl(['-n', here, 'patch', ref.kind, ref.name, '--type=merge', '-p', JSON.stringify(patch)]);
  const changed = async () =>
    (await readTimeline(client, ref)).entries.filter(({ event }) => event === 'changed');
  await expect.poll(changed).toHaveLength(patches.length);
  const entry = (await changed()).at(-1).id;
  return { ref, ...(await compareObject(client, { ...ref, with: 'past', entry })) };
}

test('a recorded version is whole, and can be brought back', async () => {
  const data = { a: '1', b: '1', c: '1' };
  const { ref, differences, warnings } = await beforePatches(configMap(here, data), [
    { data: { a: '2', b: null, c: '2' } },
    { data: { a: '3', c: '1', d: 'new' } },
  ]);
  expect(differences.map(({ path }) => describePath(path))).toEqual(['data.a', 'data.b', 'data.d']);
  expect(warnings).toEqual([]);
  await bring(ref, differences);
  expect(JSON.parse(await kubectl(['-n', here, 'get', 'configmap', ref.name, '-o', 'json'])).data).toEqual(
    data,
  );
});

test("a Secret's past names the keys that changed, and no value", async () => {
  const { differences } = await beforePatches(
    secret(here, { stringData: { a: 'marker-1', b: 'marker-2' } }),
    [{ stringData: { a: 'marker-3' } }],
  );
  expect(differences).toEqual([
    { path: ['f:data', 'f:a'], live: '<hidden>', other: '<hidden>', obstacle: expect.any(String) },
  ]);
});

test("a webhook's sidecar is no default, and a pause is shown but not brought across", async () => {
  await webhooks.mutating({ namespace: there, resources: ['deployments'] }, injectSidecar);
  const ours = deployment(here, undefined, { paused: false, replicas: 0 });
  const ref = await pair(ours, { ...ours, metadata: { namespace: there } });
  await pauseObject(client, ref, { switch: 'deployment' });

  expect(shown(await compare(ref))).toEqual([
    { path: ['f:spec', 'f:paused'], live: true, obstacle: expect.stringContaining('A pause set this') },
    expect.objectContaining({ other: expect.objectContaining({ name: 'sidecar' }) }),
  ]);
});
