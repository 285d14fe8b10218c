import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { entriesOf } from '#core/fields/entries.ts';
import { has } from '#core/fields/field-set.ts';
import { readYaml } from '#core/yaml/read.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { corpus } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { startSandbox } from './sandbox.ts';

// Its own, because these tests stop the API server and replace definitions.
const sandbox = await startSandbox({ samples: true });
const { client, installCrd, newNamespace } = clusterTools(sandbox.kubeconfig);
afterAll(() => sandbox.stop());

const inShop = (kind, name) => getObject(client, { apiVersion: 'apps/v1', kind, namespace: 'shop', name });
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
