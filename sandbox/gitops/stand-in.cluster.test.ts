import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { findObject } from './repository.ts';

const KEY = 'kustomize.toolkit.fluxcd.io';

async function deployed(spec = {}, inGit = {}) {
  const namespace = await newNamespace();
  const settings = (data, metadata = {}) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name: 'settings', ...metadata },
    data,
  });
  const git = await deployFromGit(client, namespace, [settings({ colour: 'red', size: 'small' }, inGit)], {
    prune: true,
    ...spec,
  });
  const live = () => findObject(client, refOf(settings({})));
  return {
    namespace,
    settings,
    git,
    live,
    edit: (manager, data, metadata?) => apply(manager, settings(data, metadata), { force: true }),
    setSpec: (patch) =>
      kubectl([
        'patch',
        '-n',
        namespace,
        'kustomization',
        'apps',
        '--type=merge',
        '-p',
        JSON.stringify({ spec: patch }),
      ]),
    dataAfterPass: async () => {
      await git.reconcile();
      return (await live()).data;
    },
  };
}

test('applies Git as Flux would, and says that it is a stand-in', async () => {
  const { namespace, git, live } = await deployed();
  expect((await live()).metadata).toMatchObject({
    labels: { [`${KEY}/name`]: 'apps', [`${KEY}/namespace`]: namespace },
    managedFields: [{ manager: 'kustomize-controller', operation: 'Apply' }],
  });
  expect((await getObject(client, git.ref)).status).toMatchObject({
    inventory: { entries: [{ id: `${namespace}_settings__ConfigMap`, v: 'v1' }] },
    conditions: [{ type: 'Ready', status: 'True', message: expect.stringContaining('stand-in') }],
  });
});

test('reverts what Git has, keeps what others add, and drops what kubectl adds', async () => {
  const { edit, dataAfterPass } = await deployed();
  await edit('someone', { colour: 'blue', note: 'kept' });
  await edit('kubectl-anything', { debug: 'dropped' });
  expect(await dataAfterPass()).toEqual({ colour: 'red', size: 'small', note: 'kept' });
});

test.each([
  [{ annotations: { [`${KEY}/reconcile`]: 'disabled' } }, { colour: 'blue', debug: 'on' }],
  [{ labels: { [`${KEY}/reconcile`]: 'Disabled' } }, { colour: 'blue', debug: 'on' }],
  [{ annotations: { [`${KEY}/ssa`]: 'Ignore' } }, { colour: 'blue', debug: 'on' }],
  [{ annotations: { [`${KEY}/ssa`]: 'Merge' } }, { colour: 'red', debug: 'on' }],
  [{ annotations: { [`${KEY}/ssa`]: 'IfNotPresent' } }, { colour: 'red' }],
])('with %j on the live object, an edit by kubectl ends as %j', async (metadata, expected) => {
  const { edit, dataAfterPass } = await deployed();
  await edit('someone', {}, metadata);
  await edit('kubectl', { colour: 'blue', debug: 'on' });
  expect(await dataAfterPass()).toEqual({ size: 'small', ...expected });
});

test('IfNotPresent in Git creates an object and then leaves it', async () => {
  const { edit, dataAfterPass } = await deployed({}, { annotations: { [`${KEY}/ssa`]: 'IfNotPresent' } });
  await edit('someone', { colour: 'blue' });
  expect(await dataAfterPass()).toEqual({ colour: 'blue', size: 'small' });
});

test('spec.ignore spares only the paths of the objects that it targets', async () => {
  const ignore = [
    { paths: ['/data/colour'], target: { kind: 'ConfigMap', name: 'set.*' } },
    { paths: ['/data/size'], target: { kind: 'Secret' } },
  ];
  const { edit, dataAfterPass } = await deployed({ ignore });
  await edit('someone', { colour: 'blue', size: 'large' });
  expect(await dataAfterPass()).toEqual({ colour: 'blue', size: 'small' });
});

test('brings a deleted object back at its interval', async () => {
  const { namespace, live } = await deployed({ interval: '300ms' });
  const { uid } = (await live()).metadata;
  await kubectl(['delete', '-n', namespace, 'configmap', 'settings', '--wait=false']);
  await expect.poll(async () => (await live())?.metadata.uid ?? uid).not.toBe(uid);
  await kubectl(['delete', '-n', namespace, 'kustomization', 'apps']);
});

test('does nothing while suspended, and catches up after', async () => {
  const { git, settings, live, setSpec } = await deployed();
  await setSpec({ suspend: true });
  await git.push([settings({ colour: 'green' })]);
  const witness = await deployFromGit(client, await newNamespace(), []);
  await witness.reconcile();
  expect((await live()).data.colour).toBe('red');

  await setSpec({ suspend: null });
  await expect.poll(async () => (await live()).data).toEqual({ colour: 'green' });
});

test('prunes what Git drops, unless the object says not to', async () => {
  const [plain, guarded] = await Promise.all([deployed(), deployed()]);
  await guarded.edit('someone', {}, { annotations: { [`${KEY}/prune`]: 'disabled' } });
  await Promise.all([plain.git.commit([]), guarded.git.commit([])]);
  expect(await plain.live()).toBeUndefined();
  expect(await guarded.live()).toBeDefined();
});

test('reports a commit that the cluster refuses, and recovers', async () => {
  const { git, settings, live } = await deployed();
  await expect(git.commit([settings({ 'not a key': '' })])).rejects.toThrow('not a key');
  await git.commit([settings({ colour: 'green' })]);
  expect((await live()).data).toEqual({ colour: 'green' });
});

test('leaves alone a Kustomization whose source is not one of its own', async () => {
  const { namespace, git } = await deployed();
  const spec = { interval: '1s', prune: true, sourceRef: { kind: 'GitRepository', name: 'settings' } };
  const other = await apply('test', {
    apiVersion: `${KEY}/v1`,
    kind: 'Kustomization',
    metadata: { namespace, name: 'other' },
    spec,
  });
  await git.reconcile();
  expect(await getObject(client, refOf(other))).toEqual(other);
});
