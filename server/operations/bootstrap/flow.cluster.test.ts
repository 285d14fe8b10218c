import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { firstFailure } from '#core/bootstrap/findings.ts';
import { refOf } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { configDefinition, coreDefinition } from '#sandbox/samples/cluster-api-definitions.ts';
import { CORE_VERSION, SAMPLE_CONFIG, stageMachine } from '#sandbox/samples/cluster-api-machine.ts';
import { installClusterApiSamples } from '#sandbox/samples/cluster-api.ts';
import { mergePatch } from '#sandbox/writes.ts';
import { runCli } from '#test/cli.ts';
import { corpus } from '#test/cluster.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { checkBootstrap } from './check.ts';

const MACHINE = { apiVersion: CORE_VERSION, kind: 'Machine' };
const CLUSTER = { apiVersion: CORE_VERSION, kind: 'Cluster' };
const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const OLD_CONFIG = { apiVersion: 'old.test/v1', kind: 'OldConfig' };
const PAUSED = { metadata: { annotations: { 'cluster.x-k8s.io/paused': 'false' } } };

// These kinds would change what other tests discover, so they get a control plane of their own.
let plane, tools, client;
beforeAll(async () => {
  plane = await startControlPlane(() => {}, { controllers: false });
  tools = clusterTools(plane.kubeconfig);
  client = tools.client;
  await tools.installCrd(coreDefinition('MachinePool'));
  await tools.installCrd(configDefinition('old.test', 'OldConfig', 'v1beta1'));
  await installClusterApiSamples(client);
});
afterAll(() => plane?.stop());

const results = ({ checks }) => checks.map(({ result }) => result).join(' ');
const said = ({ checks }) =>
  checks.flatMap(({ result, message }) => (result === 'pass' ? [] : message)).join('\n');

/** A namespace with a Cluster, a Machine and its config, all named "a". */
async function stage(sample) {
  const namespace = await tools.newNamespace();
  const metadata = { namespace, name: 'a' };
  await tools.apply('test', { ...CLUSTER, metadata, spec: { paused: false } });
  if (sample) await stageMachine(client, { ...metadata, clusterName: 'a', ...sample });
  return {
    namespace,
    metadata,
    check: (type, as = client) => checkBootstrap(as, { ...type, ...metadata }),
    patch: (type, patch) =>
      mergePatch(client, { ...type, metadata }, patch, {
        manager: 'test',
        subresource: patch.status && 'status',
      }),
    remove: (type) => tools.kubectl(['delete', type.kind, 'a', '-n', namespace, '--wait=false']),
  };
}

test("the sandbox's Cluster has Machines that are done, and stuck ones, which come first", async () => {
  const report = await checkBootstrap(client, { ...CLUSTER, namespace: 'fleet', name: 'edge' });
  expect(report.machines.map(({ ref, checks }) => [ref.name, firstFailure(checks)?.id])).toEqual([
    ['edge-worker-1', 'owner'],
    ['edge-worker-2', 'secret'],
    ['edge-worker-3', 'secret'],
    ['edge-legacy-0', 'status'],
    ['edge-worker-4', 'machine'],
    ['edge-control-0', undefined],
    ['edge-worker-0', undefined],
  ]);
  expect(results(report)).toBe('fail pass fail fail fail');
  for (const { ref, checks } of report.machines)
    expect((await checkBootstrap(client, ref)).checks).toEqual(checks);

  const { status, stdout } = await runCli([
    'check',
    'bootstrap',
    'cluster/edge',
    '-n',
    'fleet',
    '--kubeconfig',
    plane.kubeconfig,
  ]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/Machine fleet\/edge-worker-2\nFAIL +secret .*“Waiting for a join token”/);
  expect(stdout).toContain('Its CRD lacks status.initialization.dataSecretCreated');
});

const done = { upTo: 'update-machine' };
const old = (status) => ({ upTo: 'report', type: OLD_CONFIG, status: { dataSecretName: 'a', ...status } });
const patching = (type, patch) => (objects) => objects.patch(type, patch);

test.for([
  ['done', done, 'pass pass pass pass pass', /^$/],
  ['not owned', { upTo: 'create' }, 'fail pass fail fail fail', /^No Machine owns SeedConfig a yet/],
  ['no Cluster', { upTo: 'own', clusterName: 'b' }, 'pass fail fail fail fail', /^Cluster b does not exist/],
  [
    'a paused Cluster',
    { upTo: 'own' },
    'pass fail fail fail fail',
    /^Cluster a is paused/,
    patching(CLUSTER, { spec: { paused: true } }),
  ],
  [
    'paused before it was owned',
    { upTo: 'create' },
    'fail fail fail fail fail',
    /^No Machine.*Cluster a is paused/,
    patching(CLUSTER, { spec: { paused: true } }),
  ],
  [
    'a paused config',
    { upTo: 'own' },
    'pass fail fail fail fail',
    /^SeedConfig a is paused/,
    patching(SAMPLE_CONFIG, PAUSED),
  ],
  [
    'paused once done',
    done,
    'pass warn pass pass pass',
    /^Machine a is paused.*already done/,
    patching(MACHINE, PAUSED),
  ],
  [
    'a Secret that is not yet named',
    { upTo: 'write-secret' },
    'pass pass pass fail fail',
    /^SeedConfig a has not set status.dataSecretName/,
  ],
  [
    'a Secret that is gone',
    done,
    'pass pass fail pass pass',
    /^Secret a does not exist/,
    ({ remove }) => remove(SECRET),
  ],
  [
    'an empty value',
    done,
    'pass pass fail pass pass',
    /lacks data under the key "value"\.$/,
    patching(SECRET, { data: { value: '' } }),
  ],
  ['a further key', done, 'pass pass pass pass pass', /^$/, patching(SECRET, { data: { format: 'YQ==' } })],
  [
    'the label of another Cluster',
    done,
    'pass pass fail pass pass',
    /lacks the label \S+ a\.$/,
    patching(SECRET, { metadata: { labels: { 'cluster.x-k8s.io/cluster-name': 'b' } } }),
  ],
  [
    'a Secret with no controller',
    done,
    'pass pass fail pass pass',
    /lacks a controller reference/,
    patching(SECRET, { metadata: { ownerReferences: null } }),
  ],
  [
    'the flag of v1beta1',
    old({ ready: true }),
    'pass pass pass pass fail',
    /^Machine a has no spec.bootstrap.dataSecretName/,
  ],
  [
    'a terminal failure',
    old({ ready: true, failureReason: 'Bad' }),
    'pass pass pass fail fail',
    /failed for good.*Bad/,
  ],
  [
    'a Machine with no flag',
    done,
    'pass pass pass pass fail',
    /has not set status.initialization.bootstrapDataSecretCreated/,
    patching(MACHINE, { status: { initialization: null } }),
  ],
])('a Machine and its config tell the same story: %s', async ([, sample, expected, words, change]) => {
  const objects = await stage(sample);
  await change?.(objects);
  const report = await objects.check(MACHINE);
  expect([results(report), said(report)]).toEqual([expected, expect.stringMatching(words)]);
  expect(await objects.check(sample.type ?? SAMPLE_CONFIG)).toEqual(report);
});

test('a Machine may bring its own Secret, but must name one or a config that exists', async () => {
  const { check, patch, remove } = await stage(done);
  await remove(SAMPLE_CONFIG);
  expect(said(await check(MACHINE))).toMatch(/^SeedConfig a does not exist/);
  await patch(MACHINE, { spec: { bootstrap: { configRef: { kind: 'Typo' } } } });
  expect(said(await check(MACHINE))).toMatch(/^The cluster has no kind Typo/);
  await patch(MACHINE, { spec: { bootstrap: { configRef: null } } });
  await patch(MACHINE, { status: { initialization: null } });
  await patch(SECRET, { metadata: { labels: null, ownerReferences: null } });
  expect(results(await check(MACHINE))).toBe('pass pass pass pass pass');
  await patch(MACHINE, { spec: { bootstrap: { dataSecretName: null } } });
  expect(said(await check(MACHINE))).toMatch(/^It names neither/);
});

test('a Machine that is being deleted is not stuck', async () => {
  const { check, patch, remove } = await stage({ upTo: 'own' });
  await patch(MACHINE, { metadata: { finalizers: ['test.kadastre/hold'] } });
  await remove(MACHINE);
  expect(results(await check(MACHINE))).toBe('pass pass warn warn warn');
});

test('a MachinePool owns a config as a Machine does', async () => {
  const { check, patch, metadata, namespace } = await stage(done);
  const type = { apiVersion: CORE_VERSION, kind: 'MachinePool' };
  const configRef = { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'SeedConfig', name: 'a' };
  const template = { spec: { bootstrap: { configRef, dataSecretName: 'a' } } };
  const pool = await tools.apply('test', { ...type, metadata, spec: { clusterName: 'a', template } });
  await patch(type, { status: { initialization: { bootstrapDataSecretCreated: true } } });
  await patch(SAMPLE_CONFIG, {
    metadata: { ownerReferences: [{ ...type, name: 'a', uid: pool.metadata.uid }] },
  });
  expect(results(await check(SAMPLE_CONFIG))).toBe('pass pass pass pass pass');
  const { machines } = await check(CLUSTER);
  expect(machines.map((each) => [each.ref.kind, said(each)])).toEqual([
    ['Machine', 'SeedConfig a is owned by MachinePool a, not by this Machine.'],
    ['MachinePool', ''],
  ]);

  // As the pool's controller writes its Machines.
  await patch(MACHINE, {
    metadata: { ownerReferences: [{ ...type, name: 'a', uid: pool.metadata.uid }] },
    spec: { bootstrap: { configRef: null, dataSecretName: '' } },
  });
  expect(await check(MACHINE)).toEqual(await check(type));
  expect((await check(CLUSTER)).machines.map(({ ref }) => ref.kind)).toEqual(['MachinePool']);
  const user = await tools.userWith(
    [{ apiGroups: ['*'], resources: ['machines'], verbs: ['get'] }],
    namespace,
  );
  expect(results(await check(MACHINE, user.client))).toBe('warn warn warn warn warn');
});

test.for([
  [['machines', 'clusters', 'seedconfigs'], MACHINE, 'pass pass warn warn pass'],
  [['machines'], MACHINE, 'warn warn warn warn pass'],
  [['seedconfigs', 'secrets'], SAMPLE_CONFIG, 'pass warn pass warn warn'],
  [['clusters'], CLUSTER, 'warn warn warn warn warn'],
])('a user who may read only %j gets warnings, and no failure', async ([resources, type, expected]) => {
  const { namespace, check } = await stage(done);
  const user = await tools.userWith([{ apiGroups: ['*'], resources, verbs: ['get'] }], namespace);
  const report = await check(type, user.client);
  expect(results(report)).toBe(expected);
  for (const line of said(report).split('\n')) expect(line).toMatch(/^Not checked: .* may not be read/);
});

test('a step is not blamed while an earlier one cannot be checked', async () => {
  const { namespace, check } = await stage({ upTo: 'own' });
  const rule = { apiGroups: ['*'], resources: ['machines', 'clusters'], verbs: ['get'] };
  const stuckFor = async (as) => firstFailure((await check(MACHINE, as)).checks);
  expect(await stuckFor((await tools.userWith([rule], namespace)).client)).toMatchObject({
    id: 'machine',
    message: expect.stringContaining('may be the cause'),
  });
  expect(await stuckFor(client)).toMatchObject({ id: 'secret', message: 'SeedConfig a has no Secret yet.' });
});

test("only the newest version in a provider's label can stop its Machines", async () => {
  const type = { apiVersion: 'stale.test/v1', kind: 'StaleConfig' };
  await tools.installCrd(configDefinition('stale.test', type.kind));
  const { check } = await stage({ ...done, type });
  const labelled = async (versions) => {
    await tools.kubectl([
      'label',
      '--overwrite',
      'crd/staleconfigs.stale.test',
      `${CORE_VERSION}=${versions}`,
    ]);
    return results(await check(MACHINE));
  };
  expect(await labelled('v1alpha4_v1')).toBe('pass pass pass pass pass');
  expect(await labelled('v2_v1')).toBe('fail pass pass pass pass');
});

test('the command gives one fix for a Machine, and no pass for a Cluster without any', async () => {
  const { namespace } = await stage({ upTo: 'own', clusterName: 'b' });
  const run = (target) =>
    runCli(['check', 'bootstrap', target, '-n', namespace, '--kubeconfig', plane.kubeconfig]);
  const heads = ({ stdout }) => stdout.match(/PASS|WARN|FAIL|WAIT|Fix/g).join(' ');
  expect(heads(await run('machine/a'))).toBe('PASS FAIL Fix WAIT WAIT WAIT');
  const empty = await run('cluster/a');
  expect([empty.status, heads(empty)]).toEqual([0, 'WARN WARN WARN WARN WARN']);
});

test('a Cluster of many Machines takes a few requests, and a Secret without its label is still found', async () => {
  const { namespace, check, patch } = await stage(done);
  await patch(SECRET, { metadata: { labels: null } });
  const names = Array.from({ length: 40 }, (_, index) => `m-${index}`);
  const upTo = (index) => (index % 2 ? 'own' : 'update-machine');
  await pMap(
    names,
    (name, index) => stageMachine(client, { namespace, name, clusterName: 'a', upTo: upTo(index) }),
    { concurrency: 8 },
  );
  const request = vi.spyOn(client, 'request');
  const { machines, checks } = await check(CLUSTER);
  const requests = request.mock.calls.length;
  request.mockRestore();
  expect(requests).toBeLessThan(10);
  expect(checks[2].message).toBe('21 of 41 stuck here.');
  expect(said(machines[0])).toMatch(/^Secret a lacks the label/);
});

test('any other object is refused', async () => {
  await expect(
    checkBootstrap(client, { apiVersion: 'v1', kind: 'Namespace', name: 'fleet' }),
  ).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining("is not a provider's CRD"),
  });
});

// Last, as it replaces the stand-in for Machine.
test.skipIf(!corpus)("a v1beta1 Machine and a KubeadmConfig, under Cluster API's own CRDs", async () => {
  const [machineCrd, configCrd] = ['machine', 'kubeadmconfig'].map((name) =>
    readYaml(readFileSync(join(corpus, 'crds', `capi-${name}.yaml`), 'utf8')),
  );
  const { metadata, check, patch } = await stage();
  // With no webhook here to convert, what is written at v1beta1 must be stored so.
  for (const crd of [machineCrd, configCrd]) {
    for (const version of crd.spec.versions) version.storage = version.name === 'v1beta1';
    await tools.installCrd(crd);
  }
  const machineType = { apiVersion: 'cluster.x-k8s.io/v1beta1', kind: 'Machine' };
  const configType = { apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta1', kind: 'KubeadmConfig' };
  const bootstrap = { configRef: { ...configType, name: 'a' }, dataSecretName: 'a' };
  const machine = await tools.apply('test', {
    ...machineType,
    metadata,
    spec: { clusterName: 'a', bootstrap, infrastructureRef: {} },
  });
  const under = (owner) => {
    const { apiVersion, kind, name } = refOf(owner);
    const ownerReferences = [{ apiVersion, kind, name, uid: owner.metadata.uid, controller: true }];
    return { ...metadata, ownerReferences, labels: { 'cluster.x-k8s.io/cluster-name': 'a' } };
  };
  const config = await tools.apply('test', { ...configType, metadata: under(machine), spec: {} });
  await tools.apply('test', {
    ...SECRET,
    metadata: under(config),
    stringData: { value: 'a', format: 'cloud-config' },
  });
  await patch(configType, { status: { dataSecretName: 'a', ready: true } });
  await patch(machineType, { status: { bootstrapReady: true } });
  expect(firstFailure((await check(machineType)).checks)).toMatchObject({
    id: 'owner',
    see: refOf(configCrd),
  });

  await tools.kubectl(['label', 'crd', configCrd.metadata.name, 'cluster.x-k8s.io/v1beta1=v1beta1']);
  const report = await check(machineType);
  expect([report.contract, results(report)]).toEqual(['v1beta1', 'pass pass pass pass pass']);
});
