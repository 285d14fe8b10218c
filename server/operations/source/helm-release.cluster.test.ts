import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { parentsOf } from '#core/reconcilers/chain.ts';
import { helmRelease } from '#core/reconcilers/flux/helm-release.ts';
import { release } from '#core/reconcilers/helm/helm.ts';
import { renderSource } from '#core/source/trace.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { hasHelm } from '#test/binaries.ts';
import { apply, client, kubeconfig, newNamespace, userWith } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { createChart, helmIn } from '#test/helm.ts';
import { programs } from '#test/source.ts';

const PASSWORD = 'correct-horse';
const named = (objects, kind, name) =>
  objects.find((object) => object.kind === kind && object.metadata.name === name);
const dataOf = (objects, name) => named(objects, 'ConfigMap', name).data;
const releaseIn = (namespace, name = 'shop') => ({ metadata: { namespace, name } });

async function traced(recipe, reconciler) {
  const { objects, origins } = await renderSource(recipe, { reconciler, programs });
  const all = await origins();
  return (kind, name) => Object.fromEntries(all[objects.indexOf(named(objects, kind, name))]);
}

describe.skipIf(!hasHelm)('a release that Helm installed', () => {
  let namespace, recipe, stored;
  const render = (inputs = {}) => recipe.render({ reconciler: releaseIn(namespace), programs, ...inputs });

  beforeAll(async () => {
    namespace = await newNamespace();
    const { home, helm } = await helmIn(kubeconfig, namespace);
    const values = `--set=replicaCount=0,colour=red,twin=red,image.tag=1.27,resources.limits.memory=256Mi,password=${PASSWORD}`;
    await helm(['install', 'shop', await createChart(home), values]);
    const cache = await live({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'cache' } });
    const [parent] = await parentsOf(cache, lookupIn(client));
    recipe = await parent.type.recipe(parent.object, lookupIn(client));
    stored = await render({ programs: {} });
  });

  test('gives its objects as they were applied, with no program', async () => {
    expect(recipe).toMatchObject({ tool: 'helm', revision: '1', warnings: [] });
    expect(stored.map((object) => `${object.kind} ${object.metadata.name}`).toSorted()).toEqual([
      'ConfigMap cache',
      'ConfigMap kept',
      'ConfigMap settings',
      'Deployment shop',
      'Service shop',
      'ServiceAccount shop',
    ]);
    for (const object of stored) {
      const { metadata } = await live(object);
      expect(refOf(object).namespace).toBe(namespace);
      expect(object.metadata.labels).toEqual(metadata.labels);
      expect(metadata.annotations).toMatchObject(object.metadata.annotations);
    }
    expect(recipe.secretValues).toContain(PASSWORD);
    expect(['1.27', '256Mi'].filter((fact) => recipe.secretValues.includes(fact))).toEqual([]);
  });

  test('with another value, changes what that value sets and nothing that is random or looked up', async () => {
    const changed = await render({ values: { colour: 'green', seed: 'second' } });
    expect(dataOf(changed, 'settings')).toEqual({
      ...dataOf(stored, 'settings'),
      colour: 'green',
      checksum: expect.any(String),
    });
    const others = (objects) => objects.filter((object) => object.metadata.name !== 'settings');
    expect(others(changed)).toEqual(others(stored));
  });

  test('names the key of each value that comes out as it is, and no other', async () => {
    const originsOf = await traced(recipe, releaseIn(namespace));
    expect(originsOf('ConfigMap', 'settings')).toEqual({
      '/data/colour': { valuesKey: 'colour' },
      '/data/twin': { valuesKey: 'twin' },
      '/data/branch': { valuesKey: 'whenFast' },
      '/data/dotted': { valuesKey: 'keys.a\\.b/c' },
      '/data/url': { valuesKey: 'password' },
    });
    expect(originsOf('ConfigMap', 'kept')).toEqual({});
    expect(originsOf('ConfigMap', 'cache')).toEqual({});
    expect(originsOf('ServiceAccount', 'shop')).toEqual({
      '/automountServiceAccountToken': { valuesKey: 'serviceAccount.automount' },
    });
    expect(originsOf('Deployment', 'shop')).toMatchObject({
      '/spec/replicas': { valuesKey: 'replicaCount' },
      '/spec/template/spec/containers/0/image': { valuesKey: 'image.tag' },
      '/spec/template/spec/containers/0/ports/0/containerPort': { valuesKey: 'service.port' },
      '/spec/template/spec/containers/0/livenessProbe/httpGet/path': {
        valuesKey: 'livenessProbe.httpGet.path',
      },
    });
  });

  test('as a HelmRelease, leads to its values and post-renderers', async () => {
    // These change nothing, so the release is as Flux would have stored it.
    const patch = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  twin: red\n';
    const spec = {
      values: { colour: 'red', twin: 'red', password: PASSWORD },
      valuesFrom: [{ kind: 'Secret', name: 'unread', targetPath: 'password' }],
      postRenderers: [{ kustomize: { patches: [{ patch }], images: [{ name: 'nginx', newTag: '1.27' }] } }],
    };
    const reconciler = { ...releaseIn(namespace), spec };
    const originsOf = await traced(await helmRelease.recipe(reconciler, lookupIn(client)), reconciler);
    const settings = originsOf('ConfigMap', 'settings');
    expect(settings['/data/colour']).toEqual({ reconciler: '/spec/values/colour', valuesKey: 'colour' });
    expect(settings['/data/twin']).toEqual({
      reconciler: '/spec/postRenderers/0/kustomize/patches/0/patch',
      innerLine: 6,
    });
    expect(settings['/data/url']).toBeUndefined();
    expect(originsOf('Deployment', 'shop')['/spec/template/spec/containers/0/image']).toEqual({
      reconciler: '/spec/postRenderers/0/kustomize/images/0/newTag',
    });
  });

  test('needs the right to read Secrets, and says so', async () => {
    const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs: ['*'] }], namespace);
    await expect(release.recipe(releaseIn(namespace), lookupIn(user.client))).rejects.toMatchObject({
      code: 'forbidden',
      message: expect.stringContaining(`list and get Secrets in the namespace ${namespace}`),
    });
  });

  test('as a HelmRelease, follows its values and post-renderers', async () => {
    const spec = { releaseName: 'shop', storageNamespace: namespace, values: { colour: 'red' } };
    const reconciler = { metadata: { namespace: 'elsewhere', name: 'other' }, spec };
    const flux = await helmRelease.recipe(reconciler, lookupIn(client));
    expect(flux.secretValues).toContain(PASSWORD);
    expect(flux.secretValues).not.toContain('red');

    const patch = '{apiVersion: v1, kind: ConfigMap, metadata: {name: cache}, data: {size: large}}';
    const postRenderers = [{ kustomize: { patches: [{ patch }] } }];
    const next = { ...reconciler, spec: { ...spec, values: {}, postRenderers } };
    const changed = await flux.render({ reconciler: next, programs });
    expect(dataOf(changed, 'settings')).toMatchObject({ colour: 'blue', twin: 'red' });
    expect(dataOf(changed, 'cache')).toEqual({ size: 'large' });

    const ahead = { ...reconciler, spec: { ...spec, values: { colour: 'green' } } };
    expect((await helmRelease.recipe(ahead, lookupIn(client))).warnings).toEqual([
      expect.stringContaining('has values that revision 1 of its release lacks'),
    ]);
  });
});

describe('the Secrets of a release', () => {
  let namespace;
  beforeAll(async () => (namespace = await newNamespace()) && undefined);

  /** A stand-in for what Helm leaves when it fails or is interrupted. */
  async function store(name, statuses, text = JSON.stringify({ name, manifest: '' })) {
    for (const [index, status] of statuses.entries()) {
      const labels = { owner: 'helm', name, status, version: String(index + 1) };
      await apply('test', {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { namespace, name: `sh.helm.release.v1.${name}.v${index + 1}`, labels },
        stringData: { release: gzipSync(text).toString('base64') },
      });
    }
  }
  const read = (name) => release.recipe(releaseIn(namespace, name), lookupIn(client));

  test.each([
    [[...Array(9).fill('superseded'), 'deployed'], '10', undefined],
    [['deployed', 'failed'], '1', /^Revision 2 .* failed\. .* compared with revision 1/],
    [['superseded', 'deployed', 'pending-upgrade'], '2', /^Revision 3 .* is pending-upgrade/],
    [['failed'], '1', /^Revision 1 .* failed\. Some of its objects/],
  ])('give the revision that an upgrade starts from (%#)', async (statuses, revision, warning) => {
    const name = `of-${statuses.length}`;
    await store(name, statuses);
    expect(await read(name)).toMatchObject({
      revision,
      warnings: warning ? [expect.stringMatching(warning)] : [],
    });
  });

  test.each([
    ['absent', [], undefined, /has no Secret of the Helm release absent/],
    ['a,owner!=b', [], undefined, /has no Secret/],
    ['gone', ['superseded', 'uninstalled'], undefined, /was uninstalled/],
    [
      'garbled',
      ['deployed'],
      `{"${PASSWORD}`,
      /^The Secret \S+ does not hold a Helm release that can be read\.$/,
    ],
    ['huge', ['deployed'], ' '.repeat(33 * 2 ** 20), /more than the limit of 32 MiB/],
  ])('say why %s cannot be read', async (name, statuses, text, why) => {
    await store(name, statuses, text);
    await expect(read(name)).rejects.toThrow(why);
  });

  test('are found under the names that Flux gives', async () => {
    const revisionOf = async (name, rest) =>
      (await helmRelease.recipe({ metadata: { namespace, name }, ...rest }, lookupIn(client))).revision;
    await store('prod-shop', ['deployed']);
    expect(await revisionOf('shop', { spec: { targetNamespace: 'prod' } })).toBe('1');
    const moved = { releaseName: 'next', storageNamespace: 'next' };
    const status = { storageNamespace: namespace, history: [{ name: 'prod-shop' }] };
    expect(await revisionOf('shop', { spec: moved, status })).toBe('1');

    // The example in Flux's manual.
    await store('a-very-lengthy-target-namespace-with-a-n-97af5d7f41f3', ['deployed']);
    const spec = { targetNamespace: 'a-very-lengthy-target-namespace' };
    expect(await revisionOf('with-a-nice-object-name', { spec })).toBe('1');
  });
});
