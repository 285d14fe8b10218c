import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BUNDLE } from '#core/applications/kinds.ts';
import { describeHealth, worstOf } from '#core/applications/verdict.ts';
import { stringifyJson } from '#core/json/text.ts';
import { refOf } from '#core/object/identity.ts';
import { RELEASE } from '#core/reconcilers/helm/application.ts';
import { applyBundle } from '#server/operations/bundle/apply.ts';
import { track } from '#server/operations/health/tracker.ts';
import { hasHelm } from '#test/binaries.ts';
import { apply, client, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { deployFromGit, deployFromRepository } from '#test/gitops.ts';
import { helmIn, installChart } from '#test/helm.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { listApplications, readApplication } from './applications.ts';

const named = (namespace, name) => configMap(namespace, { mode: 'git' }, { name });
const statesOf = ({ members }) => members.map(({ ref, state }) => `${ref.name} ${state}`);

async function listed(namespace, as = client) {
  const { applications } = await listApplications(as, { namespace });
  return applications.map((each) => `${each.ref.kind} ${each.ref.name}: ${describeHealth(each)}`);
}

test('a Kustomization is listed where it deploys, with its failing and missing members first', async () => {
  const [home, target, other] = await Promise.all([newNamespace(), newNamespace(), newNamespace()]);
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { namespace: target, name: 'migrate' },
    spec: {
      activeDeadlineSeconds: 1,
      template: {
        spec: {
          restartPolicy: 'Never',
          nodeSelector: { no: 'node' },
          containers: [{ name: 'a', image: 'a' }],
        },
      },
    },
  };
  const { ref } = await deployFromGit(client, home, [named(target, 'a'), named(target, 'gone'), job]);
  await kubectl(['-n', target, 'delete', 'cm/gone']);

  await expect
    .poll(async () => statesOf(await readApplication(client, ref)))
    .toEqual(['migrate failing', 'gone missing', 'a healthy']);
  for (const namespace of [home, target])
    expect(await listed(namespace)).toEqual(['Kustomization apps: 1 of 3 ready']);
  expect(await listed(other)).toEqual([]);

  await kubectl([
    '-n',
    home,
    'patch',
    'kustomization/apps',
    '--type=merge',
    '-p',
    '{"spec":{"suspend":true}}',
  ]);
  expect(await readApplication(client, ref)).toMatchObject({ paused: true, state: 'healthy' });
});

test('many members take one list, and a user who may not list them still gets each', async () => {
  const namespace = await newNamespace();
  const maps = Array.from({ length: 12 }, (_, index) => named(namespace, `map-${index}`));
  const { ref } = await deployFromGit(client, namespace, [...maps, secret(namespace, {})]);
  await kubectl(['-n', namespace, 'delete', 'cm/map-3']);

  const requests = vi.spyOn(client, 'request');
  expect(describeHealth(await readApplication(client, ref))).toBe('12 of 13 ready');
  expect(requests.mock.calls.filter(([{ path }]) => path.includes('configmaps'))).toHaveLength(1);
  requests.mockRestore();

  const user = await userWith(
    [
      { apiGroups: ['kustomize.toolkit.fluxcd.io'], resources: ['kustomizations'], verbs: ['get', 'list'] },
      { apiGroups: [''], resources: ['configmaps'], verbs: ['get'] },
    ],
    namespace,
  );
  const { applications, unread } = await listApplications(user.client, { namespace });
  expect(applications.map(describeHealth)).toEqual(['11 of 13 ready, 1 not read']);
  expect(unread.map(({ what }) => what)).toEqual(
    expect.arrayContaining(['Bundles', 'Helm releases', `Kustomizations outside ${namespace}`]),
  );
});

test("a workload has its Pods' problem, where problems are followed", async () => {
  const namespace = await newNamespace();
  const containers = [{ name: 'api', image: 'shop/api:missing' }];
  const { ref } = await deployFromGit(client, namespace, [
    deployment(namespace, containers, { paused: false }),
  ]);
  const member = async () => (await readApplication(client, ref)).members[0];
  expect((await member()).state).toBe('progressing');
  onTestFinished(track(client, { namespace }, () => {}));
  await expect
    .poll(member)
    .toMatchObject({ state: 'failing', health: { message: expect.stringContaining('shop/api:missing') } });
});

test('a Kustomization whose source cannot be fetched is not well, though it says so', async () => {
  const namespace = await newNamespace();
  const files = { 'apps/a.yaml': stringifyJson(named(namespace, 'a')) };
  const { ref, stop } = await deployFromRepository(client, namespace, files);
  onTestFinished(stop);
  expect(await listed(namespace)).toEqual(['Kustomization apps: 1 of 1 ready']);
  await kubectl([
    '-n',
    namespace,
    'patch',
    'gitrepository/git',
    '--type=merge',
    '-p',
    '{"spec":{"ref":{"branch":"gone"}}}',
  ]);
  await expect.poll(() => listed(namespace)).toEqual(['Kustomization apps: Not ready · 1 of 1 ready']);
  expect((await readApplication(client, ref)).message).toMatch(/^GitRepository git fails.*gone/s);
});

test('a bundle is an application', async () => {
  const namespace = await newNamespace();
  const files = [{ name: 'a.yaml', text: stringifyJson(named(namespace, 'a')) }];
  for await (const _ of applyBundle(client, files, { name: 'tools', namespace }));
  expect(await listed(namespace)).toEqual(['Bundle tools: 1 of 1 ready']);
  expect(statesOf(await readApplication(client, { ...BUNDLE, namespace, name: 'tools' }))).toEqual([
    'a healthy',
  ]);
});

test('a mistyped namespace or kind is an error, and not an empty list', async () => {
  await expect(listApplications(client, { namespace: 'no-such' })).rejects.toMatchObject({
    code: 'not-found',
  });
  await expect(readApplication(client, refOf(named('default', 'a')))).rejects.toThrow(
    'no kind of application',
  );
  const forged = { ...RELEASE, namespace: 'default', name: 'a,owner' };
  await expect(readApplication(client, forged)).rejects.toMatchObject({ code: 'not-found' });
});

describe.skipIf(!hasHelm)('a Helm release', () => {
  test('is one row whatever its history, also where it only deploys, and is unpacked once', async () => {
    const [namespace, target] = await Promise.all([newNamespace(), newNamespace()]);
    const own = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'own' } };
    const { upgrade } = await installChart(kubeconfig, namespace, [own]);
    expect(await listed(target)).toEqual([]);
    await upgrade([], [own, named(target, 'far')]);
    const requests = vi.spyOn(client, 'request');
    expect(await listed(target)).toEqual(['Helm release shop: 2 of 2 ready']);
    const ofThisOne = requests.mock.calls.filter(
      ([{ path }]) => path.includes('secrets') && path.includes(namespace),
    );
    expect(ofThisOne.map(([{ path }]) => path.at(-1))).toEqual(['sh.helm.release.v1.shop.v2']);

    requests.mockClear();
    expect(await readApplication(client, { ...RELEASE, namespace, name: 'shop' })).toMatchObject({
      revision: 'revision 2',
      source: 'chart shop 1.0.0',
      run: undefined,
    });
    const ofSecrets = requests.mock.calls.filter(([{ path }]) => path.includes('secrets'));
    requests.mockRestore();
    expect(ofSecrets.map(([{ accept }]) => accept)).toEqual([
      expect.stringContaining('PartialObjectMetadata'),
    ]);

    await (await helmIn(kubeconfig, namespace)).helm(['uninstall', 'shop', '--keep-history']);
    expect(await listed(namespace)).toEqual([]);
  });

  test("says why it failed, without the Secret value that Helm's message quotes", async () => {
    const namespace = await newNamespace();
    const password = 'correct horse battery';
    const members = [secret(namespace, { stringData: { password } })];
    const { upgrade } = await installChart(kubeconfig, namespace, members);
    const refused = configMap(namespace, {}, { name: 'refused', labels: { password } });
    await expect(upgrade([], [...members, refused])).rejects.toThrow(password);

    const release = await readApplication(client, { ...RELEASE, namespace, name: 'shop' });
    expect(release).toMatchObject({ state: 'failing', message: expect.stringContaining('Invalid value') });
    expect(statesOf(release)[0]).toBe('refused missing');
    const said = stringifyJson([release, await listApplications(client, { namespace })]);
    for (const spelling of [password, btoa(password)]) expect(said).not.toContain(spelling);

    const misnamed = secret(namespace, { stringData: { 'no key': 'x' } });
    await expect(upgrade([], [misnamed])).rejects.toThrow('no key');
    expect((await readApplication(client, release.ref)).message).toBe(
      `Revision 3 failed, in words that may quote a Secret. To read them: helm history shop -n ${namespace}`,
    );
  });

  test('that cannot be unpacked is not shown as healthy', async () => {
    const namespace = await newNamespace();
    const labels = { owner: 'helm', name: 'torn', version: '1', status: 'deployed' };
    const metadata = { namespace, name: 'sh.helm.release.v1.torn.v1', labels };
    await apply('test', secret(namespace, { metadata, stringData: { release: 'torn' } }));
    const [torn] = (await listApplications(client, { namespace })).applications;
    const elsewhere = await listApplications(client, { namespace: await newNamespace() });
    await kubectl(['-n', namespace, 'delete', 'secret', metadata.name]);
    expect(elsewhere.unread).toEqual([]);
    expect([worstOf(torn), torn.unlisted]).toEqual(['unread', expect.stringContaining('does not hold')]);
  });
});
