import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { entriesOf } from '#core/fields/entries.ts';
import { has } from '#core/fields/field-set.ts';
import { refOf } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { applyObject, getObject } from '#server/cluster/resources/objects.ts';
import { hasHelm } from '#test/binaries.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { corpus } from '#test/cluster.ts';
import { scratchFolder } from '#test/git.ts';
import { deployFromGit } from '#test/gitops.ts';
import { helmIn } from '#test/helm.ts';
import { CART_CACHE_LOOK_ALIKE, installCartCache } from './samples/cart-cache.ts';
import { bootstrapGitOps } from './samples/git.ts';
import { startSandbox } from './sandbox.ts';
import { until } from './until.ts';
import { mergePatch, objectsOf } from './writes.ts';

// Its own, because these tests stop the API server and replace definitions.
const sandbox = await startSandbox({ samples: true });
const { client, installCrd, newNamespace } = clusterTools(sandbox.kubeconfig);
afterAll(() => sandbox.stop());

const inShop = (kind, name) => getObject(client, { apiVersion: 'apps/v1', kind, namespace: 'shop', name });
const inFluxSystem = (apiVersion, kind, name) =>
  getObject(client, { apiVersion, kind, namespace: 'flux-system', name });
const apps = () => inFluxSystem('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'apps');
const imageOf = async (name) => (await inShop('Deployment', name)).spec.template.spec.containers[0].image;
const quietRuntime = () => ({ client, signal: new AbortController().signal, log: vi.fn() });
const managersOf = (object) =>
  entriesOf(object)
    .filter(({ subresource }) => !subresource)
    .map(({ manager }) => manager)
    .toSorted();

async function expectStandInToWork() {
  const namespace = await newNamespace();
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'settings' } };
  const git = await deployFromGit(client, namespace, [settings]);
  expect((await getObject(client, git.ref)).status.inventory.entries).toHaveLength(1);
}

test('several managers share the samples', async () => {
  const checkout = await inShop('Deployment', 'checkout');
  const entries = entriesOf(checkout);
  expect(managersOf(checkout)).toEqual(['kadastre-edit', 'kustomize-controller', 'platform-defaults']);
  expect(entries.filter(({ fields }) => has(fields, ['f:spec', 'f:replicas']))).toMatchObject([
    { manager: 'kube-controller-manager', subresource: 'scale' },
  ]);
  const editedAt = Date.parse(entries.find(({ manager }) => manager === 'kadastre-edit').time);
  expect((Date.parse(checkout.metadata.creationTimestamp) - editedAt) / 86_400_000).toBeCloseTo(41, 1);
  expect(managersOf(await inShop('Deployment', 'mailer'))).toEqual([
    'kubectl-client-side-apply',
    'kubectl-edit',
  ]);
  expect(managersOf(await inShop('StatefulSet', 'cart-cache'))).toEqual(['helm']);
});

test('a push to the sample repository reaches the cluster unasked', async () => {
  const cwd = scratchFolder();
  const identity = ['-c', 'user.name=Test Author', '-c', 'user.email=author@example.com'];
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
  const head = () => `main@sha1:${git('rev-parse', 'HEAD')}`;
  git('clone', sandbox.repository.url, '.');
  expect((await apps()).status.lastAppliedRevision).toBe(head());

  const file = join(cwd, 'apps/prod/kustomization.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('5.12.1', '5.13.0'));
  git('commit', '--all', '--message', 'Release storefront 5.13.0');
  git('push', 'origin', 'HEAD:hotfix', 'HEAD:main');
  await until('the commit', async () => expect((await apps()).status.lastAppliedRevision).toBe(head()));
  expect(await imageOf('storefront')).toBe('shop/storefront:5.13.0');
});

test('a Kustomization can use the ConfigMap beside the real repository', async () => {
  const demo = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: 'default', name: 'demo' } };
  const data = { 'demo.yaml': JSON.stringify(demo) };
  await mergePatch(
    client,
    await inFluxSystem('v1', 'ConfigMap', 'stand-in-git'),
    { data },
    { manager: 'test' },
  );
  const { apiVersion, kind } = await apps();
  const spec = { path: './demo', sourceRef: { kind: 'GitRepository', name: 'stand-in-git' } };
  const metadata = { namespace: 'flux-system', name: 'demo' };
  await applyObject(client, { apiVersion, kind, metadata, spec }, { manager: 'test' });
  expect(managersOf(await until('demo', () => getObject(client, refOf(demo))))).toEqual([
    'kustomize-controller',
  ]);
});

test.skipIf(!hasHelm)('cart-cache is a real release, whose objects are those of its look-alike', async () => {
  const { helm } = await helmIn(sandbox.kubeconfig, 'shop');
  const { stdout } = await helm(['get', 'values', 'cart-cache', '--output=json']);
  expect(JSON.parse(stdout)).toEqual({ replicaCount: 2, maxMemory: '512mb' });
  for (const object of objectsOf(CART_CACHE_LOOK_ALIKE))
    expect(await getObject(client, refOf(object))).toMatchObject(object);
});

test('without Helm the look-alike is installed, with a word', async () => {
  await client.request({
    method: 'DELETE',
    path: ['apis', 'apps', 'v1', 'namespaces', 'shop', 'statefulsets', 'cart-cache'],
  });
  vi.stubEnv('PATH', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const runtime = quietRuntime();
  await installCartCache(runtime, { ...sandbox, binaries: scratchFolder() });
  expect(runtime.log.mock.calls).toEqual([[expect.stringContaining('helm is not on PATH')]]);
  expect(managersOf(await inShop('StatefulSet', 'cart-cache'))).toEqual(['helm']);
});

test('without a repository the shop is deployed from the ConfigMap', async () => {
  // Or it would put the real repository back.
  const setup = await inFluxSystem('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'flux-system');
  await mergePatch(client, setup, { spec: { suspend: true } }, { manager: 'test' });
  await bootstrapGitOps(quietRuntime());
  await until('the ConfigMap', async () =>
    expect((await apps()).status.lastAppliedRevision).toMatch(/^stand-in@/),
  );
  expect(await imageOf('storefront')).toBe('shop/storefront:5.12.1');
});

test('the data and the stand-in outlive a restart of the API server', async () => {
  const { uid } = (await inShop('Deployment', 'checkout')).metadata;
  await sandbox.restartApiServer(async () => {
    await expect(inShop('Deployment', 'checkout')).rejects.toMatchObject({ code: 'unavailable' });
  });
  expect((await inShop('Deployment', 'checkout')).metadata.uid).toBe(uid);
  await expectStandInToWork();
});

test.skipIf(!corpus)("the stand-in works under Flux's own definitions", async () => {
  for (const name of ['kustomization', 'gitrepository']) {
    await installCrd(readYaml(readFileSync(`${corpus}/crds/flux-${name}.yaml`, 'utf8')));
  }
  await expectStandInToWork();
});
