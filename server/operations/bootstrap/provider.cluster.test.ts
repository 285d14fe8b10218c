import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { AGGREGATION_LABEL } from '#core/bootstrap/access.ts';
import { concernsBootstrap } from '#core/bootstrap/applies.ts';
import { refOf } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { configDefinition, templateDefinition } from '#sandbox/samples/cluster-api-definitions.ts';
import { mergePatch } from '#sandbox/writes.ts';
import { runCli } from '#test/cli.ts';
import { corpus } from '#test/cluster.ts';
import { clusterTools, uniqueName } from '#test/cluster-tools.ts';
import { checkBootstrap } from './check.ts';

// These kinds would change what other tests discover, so they get a control plane of their own.
let plane, tools;
beforeAll(async () => {
  plane = await startControlPlane(() => {}, { controllers: false });
  tools = clusterTools(plane.kubeconfig);
});
afterAll(() => plane?.stop());

const tripped = ({ checks }) =>
  checks.filter(({ result }) => result !== 'pass').map(({ id, result }) => `${result} ${id}`);
const schemaOf = (crd) => crd.spec.versions[0].schema.openAPIV3Schema.properties;
const statusOf = (crd) => schemaOf(crd).status.properties;

/** Installs a provider in a group of its own, which keeps the contract but for what `spoil` does to it. */
async function install(contract, spoil = (_parts) => {}) {
  const group = `${uniqueName('provider')}.test`;
  const parts = structuredClone({
    crd: configDefinition(group, 'SeedConfig', contract),
    template: templateDefinition(group, 'SeedConfig', contract),
    role: {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: group, labels: { [AGGREGATION_LABEL]: 'true' } },
      rules: [{ apiGroups: [group], resources: ['*'], verbs: ['*'] }],
    },
  });
  spoil(parts);
  await Promise.all(Object.values(parts).map((part) => tools.apply('test', part)));
  return refOf(parts.crd);
}

function rename(crd, plural) {
  crd.spec.names.plural = plural;
  crd.metadata.name = `${plural}.${crd.spec.group}`;
}

const BOTH = [
  ['fail contract-label', ({ crd }) => delete crd.metadata.labels],
  ['fail label-versions', ({ crd }) => (crd.spec.versions[0].name = 'v2')],
  ['fail scope', ({ crd }) => (crd.spec.scope = 'Cluster')],
  ['fail crd-name', ({ crd }) => rename(crd, 'seeds')],
  ['fail list-kind', ({ crd }) => (crd.spec.names.listKind = 'Seeds')],
  ['fail data-secret-name', ({ crd }) => delete statusOf(crd).dataSecretName],
  ['warn conditions', ({ crd }) => delete statusOf(crd).conditions],
  ['fail template', (parts) => delete parts.template],
  ['fail template-label', ({ template }) => delete template.metadata.labels],
  ['fail template-scope', ({ template }) => (template.spec.scope = 'Cluster')],
  ['fail template-list-kind', ({ template }) => (template.spec.names.listKind = 'Templates')],
  ['fail template-spec', ({ template }) => delete schemaOf(template).spec.properties.template.properties],
  ['fail core-access', ({ role }) => delete role.metadata.labels],
];
const BROKEN = [
  ...['v1beta1', 'v1beta2'].flatMap((contract) => BOTH.map((row) => [contract, ...row])),
  ['v1beta1', 'fail done-flag', ({ crd }) => (statusOf(crd).ready = { type: 'string' })],
  ['v1beta2', 'fail done-flag', ({ crd }) => delete statusOf(crd).initialization],
  ['v1beta1', 'warn failure-fields', ({ crd }) => delete statusOf(crd).failureMessage],
  ['v1beta2', 'warn failure-fields', ({ crd }) => (statusOf(crd).failureReason = { type: 'string' })],
  ['v1beta2', 'warn label-versions', ({ crd }) => (crd.metadata.labels['cluster.x-k8s.io/v1beta1'] = 'v0')],
  ['v1beta2', 'fail template', ({ template }) => rename(template, 'templates')],
  ['v1beta2', 'fail core-access', ({ role }) => (role.rules[0].resources = ['seedconfigs'])],
];

test.for(['v1beta1', 'v1beta2'])(
  'a sound %s provider passes, and each rule has a broken one below',
  async (contract) => {
    const report = await checkBootstrap(tools.client, await install(contract));
    expect([report.contract, tripped(report)]).toEqual([contract, []]);
    const covered = BROKEN.filter((row) => row[0] === contract).map((row) => row[1].split(' ')[1]);
    expect(new Set(covered)).toEqual(new Set(report.checks.map(({ id }) => id)));
  },
);

test.for(BROKEN)('a broken %s provider trips just this: %s', async ([contract, finding, spoil]) => {
  const report = await checkBootstrap(tools.client, await install(contract, spoil));
  expect(tripped(report)).toEqual([finding]);
  expect(report.checks.find(({ result }) => result !== 'pass').fix).toBeTruthy();
});

test('a template and ClusterRoles that may not be read are warnings', async () => {
  const ref = await install('v1beta2');
  const { client } = await tools.userWith([
    { apiGroups: ['apiextensions.k8s.io'], resources: ['*'], resourceNames: [ref.name], verbs: ['get'] },
  ]);
  expect(tripped(await checkBootstrap(client, ref))).toEqual(['warn template', 'warn core-access']);
});

test('the command exits 1 on a fail, and 0 on a warning', async () => {
  const run = async (spoil, ...flags) =>
    runCli([
      'check',
      'bootstrap',
      `crd/${(await install('v1beta2', spoil)).name}`,
      '--kubeconfig',
      plane.kubeconfig,
      ...flags,
    ]);
  expect(await run(({ crd }) => (crd.spec.scope = 'Cluster'))).toEqual({
    status: 1,
    stdout: expect.stringMatching(
      /^Contract v1beta2\n.*\nFAIL +scope +SeedConfig is cluster-scoped\.\n +Fix: /s,
    ),
    stderr: '',
  });
  const { status, stdout } = await run(({ crd }) => delete statusOf(crd).conditions, '-o', 'json');
  const report = JSON.parse(stdout);
  expect([status, report.contract, tripped(report)]).toEqual([0, 'v1beta2', ['warn conditions']]);
});

test.skipIf(!corpus)(
  "kubeadm's own CRDs fail without their contract labels, and pass with them",
  async () => {
    const texts = ['kubeadmconfig', 'kubeadmconfigtemplate'].map((name) =>
      readFileSync(join(corpus, 'crds', `capi-${name}.yaml`), 'utf8'),
    );
    const crds = texts.map((text) => readYaml(text));
    for (const [index, crd] of crds.entries()) {
      expect(concernsBootstrap(refOf(crd), texts[index])).toBe(true);
      await tools.installCrd(crd);
    }
    const verdicts = async () => {
      const reports = await Promise.all(crds.map((crd) => checkBootstrap(tools.client, refOf(crd))));
      expect(reports[1]).toEqual(reports[0]);
      return [reports[0].contract, tripped(reports[0])];
    };
    expect(await verdicts()).toEqual([null, ['fail contract-label', 'fail template-label']]);
    for (const contract of ['v1beta1', 'v1beta2']) {
      const labels = { [`cluster.x-k8s.io/${contract}`]: contract };
      for (const crd of crds)
        await mergePatch(tools.client, crd, { metadata: { labels } }, { manager: 'test' });
      expect(await verdicts()).toEqual([contract, []]);
    }
  },
);
