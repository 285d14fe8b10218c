import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { fateOf } from '#core/forecast/fate.ts';
import { refOf } from '#core/object/identity.ts';
import { parentsOf } from '#core/reconcilers/chain.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { openRepositories } from '#server/git/repositories.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { buildIfReady, buildOf } from '#server/operations/source/build.ts';
import { findSource } from '#server/operations/source/find.ts';
import { nextApplyOf } from '#server/operations/source/next-apply.ts';
import { binary, hasHelm, hasProgram } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubeconfig, kubectl, newNamespace, userWith, webhooks } from '#test/cluster.ts';
import { makeRepository, scratchFolder, serveRepository } from '#test/git.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { createChart, helmIn, installChart } from '#test/helm.ts';
import { configMap } from '#test/objects.ts';
import { readSource, readSourceFile, readSourceStatus } from './source.ts';

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  paused: true
  replicas: 2
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      hostNetwork: false
      tolerations:
        - { key: spot, operator: Exists }
      containers:
        - name: api
          image: shop/api:1.0.0
          ports:
            - containerPort: 80
          env:
            - { name: MODE, value: fast }
            - { name: REGION, value: north }
          resources:
            limits: { cpu: 1000m, memory: 0.25Gi }
          readinessProbe:
            httpGet: { path: /ready, port: 80 }
`;
const OVERLAY = 'resources: [../base]\nimages:\n  - name: shop/api\n    newTag: 2.4.0\n';
const FILES = {
  'base/kustomization.yaml': 'resources: [api.yaml, settings.yaml]\n',
  'base/api.yaml': DEPLOYMENT,
  'base/settings.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  colour: red\n',
  'apps/kustomization.yaml': OVERLAY,
  'notes.txt': 'Not part of any build.\n',
};
const API = '/spec/template/spec/containers/0';

async function deployed(files = {}, namespace?: string) {
  namespace ??= await newNamespace();
  const git = await deployFromRepository(
    client,
    namespace,
    { ...FILES, ...files },
    { targetNamespace: namespace },
  );
  onTestFinished(git.stop);
  const ref = { apiVersion: 'apps/v1', kind: 'Deployment', namespace, name: 'api' };
  return {
    ...git,
    namespace,
    kustomization: git.ref,
    ref,
    settings: { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'settings' },
    reader: { ...client, repositories: git.repository.repositories },
    patch: (...operations) =>
      kubectl(['patch', 'deploy/api', '-n', namespace, '--type=json', '-p', JSON.stringify(operations)]),
  };
}

const driftOf = async (reader, ref) =>
  (await readSource(reader, ref)).drift.map(({ pointer, live, source }) => ({ pointer, live, source }));

const BY_HAND = [
  { op: 'replace', path: `${API}/image`, value: 'shop/api:hotfix' },
  { op: 'remove', path: `${API}/env/1` },
  { op: 'remove', path: `${API}/readinessProbe` },
  { op: 'remove', path: `${API}/resources/limits/memory` },
  { op: 'add', path: `${API}/livenessProbe`, value: { tcpSocket: { port: 80 } } },
  { op: 'add', path: `${API}/ports/-`, value: { containerPort: 9090 } },
  { op: 'add', path: '/metadata/labels/incident', value: 'open' },
  { op: 'add', path: '/spec/template/spec/hostNetwork', value: true },
];
const DRIFT = [
  { pointer: '/metadata/labels/incident', live: 'open' },
  { pointer: `${API}/env/1`, source: { name: 'REGION', value: 'north' } },
  { pointer: `${API}/image`, live: 'shop/api:hotfix', source: 'shop/api:2.4.0' },
  { pointer: `${API}/livenessProbe`, live: expect.objectContaining({ tcpSocket: { port: 80 } }) },
  { pointer: `${API}/ports/1`, live: { containerPort: 9090, protocol: 'TCP' } },
  { pointer: `${API}/readinessProbe`, source: { httpGet: { path: '/ready', port: 80 } } },
  { pointer: `${API}/resources/limits/memory`, source: '0.25Gi' },
  { pointer: '/spec/template/spec/hostNetwork', live: true, source: false },
];

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!hasProgram('kustomize'))('an object from Git', () => {
  test('leads to the file, line and commit of each field, and serves only those files', async () => {
    const { reader, ref, repository, commit } = await deployed();
    const bump = await commit(
      { 'apps/kustomization.yaml': OVERLAY.replace('2.4.0', '2.5.0') },
      'Release 2.5.0',
    );
    const { source, fields, commits, warnings } = await readSource(reader, ref);
    expect(source).toEqual({ tool: 'flux', repository: repository.url, revision: bump, path: 'apps' });
    expect(warnings).toEqual([]);
    const at = (pointer) => fields.find((field) => field.pointer === pointer);
    expect(at(`${API}/image`)).toMatchObject({ file: 'apps/kustomization.yaml', line: 4, commit: bump });
    expect(at('/spec/replicas')).toMatchObject({ file: 'base/api.yaml', line: 7, commit: repository.first });
    expect(at('/spec/template/spec/tolerations/0/key')).toMatchObject({ file: 'base/api.yaml', line: 14 });
    expect(at('/metadata/namespace').reconciler).toMatchObject({ pointer: '/spec/targetNamespace' });
    expect(at('/spec/revisionHistoryLimit')).toBeUndefined();
    expect(commits[bump]).toMatchObject({ author: 'Test Author', subject: 'Release 2.5.0' });

    expect(await readSourceFile(reader, { ...ref, file: 'base/api.yaml' })).toEqual({
      text: DEPLOYMENT,
      url: `${repository.url}/blob/${bump}/base/api.yaml`,
    });
    const others = ['notes.txt', 'base/settings.yaml', '../fleet/base/api.yaml', '.git/config'];
    for (const query of [...others.map((file) => ({ file })), { file: 'base/api.yaml', repository: 'other' }])
      await expect(readSourceFile(reader, { ...ref, ...query })).rejects.toMatchObject({ code: 'not-found' });
  });

  test('has no drift from defaults, admission, controllers, marks or a pause', async () => {
    const namespace = await newNamespace();
    await webhooks.mutating({ namespace, resources: ['deployments'] }, ({ object }) => {
      const { image } = object.spec.template.spec.containers[0];
      return {
        patch: [
          { op: 'replace', path: `${API}/image`, value: `mirror/${image.replace('mirror/', '')}` },
          { op: 'add', path: '/spec/template/spec/priorityClassName', value: 'injected' },
        ],
      };
    });
    const { reader, ref, kustomization } = await deployed({}, namespace);
    const { apiVersion, kind, name } = ref;
    await apply('cost-controller', {
      apiVersion,
      kind,
      metadata: { namespace, name, labels: { cost: 'a' } },
    });
    await pauseObject(client, ref, {});
    await pauseObject(client, kustomization, {});
    expect((await getObject(client, ref)).spec.template.spec.containers[0].image).toBe(
      'mirror/shop/api:2.4.0',
    );
    expect(await readSource(reader, ref)).toMatchObject({ drift: [], estimated: undefined });

    const viewer = await userWith(
      [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }],
      namespace,
    );
    const seen = await readSource({ ...viewer.client, repositories: reader.repositories }, ref);
    expect(seen).toMatchObject({ drift: [], estimated: true });
  });

  test('shows what was changed, deleted and added by hand, also without the right to patch, and puts each back', async () => {
    const { reader, ref, namespace, patch } = await deployed();
    const before = await getObject(client, ref);
    await patch(...BY_HAND);
    expect(await driftOf(reader, ref)).toEqual(DRIFT);

    const viewer = await userWith(
      [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }],
      namespace,
    );
    const viewing = { ...viewer.client, repositories: reader.repositories };
    expect(await driftOf(viewing, ref)).toEqual(DRIFT);
    expect((await readSource(viewing, ref)).warnings).toEqual([
      expect.stringContaining('the right to patch'),
    ]);

    for (const { putBack, source } of (await readSource(reader, ref)).drift) {
      const { changes } = await changeObject(reader, ref, { change: { merge: putBack }, take: 'all' });
      const fates = changes.filter(({ untyped }) => !untyped).map(({ forecast }) => fateOf(forecast));
      if (source !== undefined) expect(new Set(fates)).toEqual(new Set(['in-git']));
    }
    expect((await getObject(client, ref)).spec).toEqual(before.spec);
    expect(await driftOf(reader, ref)).toEqual([]);
  });

  test('still shows its drift when the apply of the source would be refused', async () => {
    const { reader, ref, patch } = await deployed();
    const valueFrom = { fieldRef: { fieldPath: 'metadata.name' } };
    await patch({ op: 'replace', path: `${API}/env/0`, value: { name: 'MODE', valueFrom } });
    const { drift, warnings, putBack } = await readSource(reader, ref);
    expect(drift.map(({ pointer }) => pointer)).toEqual([
      `${API}/env/0/value`,
      `${API}/env/0/valueFrom/fieldRef`,
    ]);
    expect(warnings).toEqual([expect.stringContaining('The cluster refused a trial')]);
    await changeObject(client, ref, { change: { merge: putBack }, take: 'all' });
    expect(await readSource(reader, ref)).toMatchObject({ drift: [], putBack: undefined, warnings: [] });
  });

  test('shows a list in another order', async () => {
    const { reader, ref, patch } = await deployed();
    await patch({ op: 'move', from: `${API}/env/1`, path: `${API}/env/0` });
    expect((await readSource(reader, ref)).drift).toMatchObject([
      { pointer: `${API}/env`, reordered: true, source: [{ name: 'MODE' }, { name: 'REGION' }] },
    ]);
  });

  test('says that the source no longer has it', async () => {
    const { reader, settings, commit } = await deployed();
    await commit({ 'base/kustomization.yaml': 'resources: [api.yaml]\n' });
    expect(await readSource(reader, settings)).toMatchObject({ absent: true, fields: [], drift: [] });
  });

  test('is built once for each revision and user, and a caller need not wait for it', async () => {
    const { reader, ref, settings, kustomization, push } = await deployed();
    await pauseObject(client, kustomization, {});
    const folder = scratchFolder();
    const log = join(folder, 'builds');
    writeFileSync(log, '');
    const counting = `#!/bin/sh\nprintf x >> '${log}'\nexec '${binary('kustomize')}' "$@"\n`;
    writeFileSync(join(folder, 'kustomize'), counting, { mode: 0o755 });
    vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
    const builds = () => readFileSync(log, 'utf8').length;

    expect((await readSourceStatus(reader, ref)).state).toBe('readable');
    expect(builds()).toBe(0);
    // One build is plain, and one has the marks that lead to the lines.
    await Promise.all([readSource(reader, ref), readSource(reader, ref)]);
    expect(builds()).toBe(2);
    await readSource(reader, settings);
    await readSourceFile(reader, { ...settings, file: 'base/settings.yaml' });
    expect(builds()).toBe(2);
    await readSource({ ...reader }, settings);
    expect(builds()).toBe(4);

    await push({ 'apps/kustomization.yaml': OVERLAY.replace('2.4.0', '3.0.0') });
    const [live, lookup] = [await getObject(client, ref), lookupIn(reader)];
    const source = await findSource(reader, await parentsOf(live, lookup), lookup);
    expect(await buildIfReady(source, 'applied')).toBeDefined();
    expect(await buildIfReady(source, 'next')).toBeUndefined();
    await expect.poll(() => buildIfReady(source, 'next')).toBeDefined();
    const { outcome } = await nextApplyOf(await buildIfReady(source, 'next'), live);
    expect(outcome.spec.template.spec.containers[0].image).toBe('shop/api:3.0.0');
    expect(await driftOf(reader, ref)).toEqual([]);
    expect(builds()).toBe(5);
  });

  test('says why its source cannot be read', async () => {
    const { ref, namespace, repository } = await deployed();
    const unconnected = { ...client, repositories: openRepositories() };
    expect(await readSourceStatus(unconnected, ref)).toMatchObject({
      state: 'not-connected',
      connect: [repository.url],
    });
    await expect(readSource(unconnected, ref)).rejects.toThrow(/Connect it first/);
    expect(await readSourceStatus({ ...client, repositories: undefined }, ref)).toMatchObject({
      state: 'unreadable',
      message: expect.stringContaining('no Git identity'),
    });
    const user = await userWith([{ apiGroups: ['apps'], resources: ['*'], verbs: ['get'] }], namespace);
    expect(await readSourceStatus(user.client, ref)).toMatchObject({
      state: 'unreadable',
      message: expect.stringContaining(`Kustomization ${namespace}/apps`),
    });
    const loose = refOf(await apply('test', configMap(namespace, { a: 'b' })));
    expect(await readSourceStatus(client, loose)).toEqual({ state: 'none' });
    await expect(readSource(client, loose)).rejects.toThrow('has no source');
  });

  test('names a remote base that is not connected, and reads a connected one where its branch is now', async () => {
    const { reader, settings, kustomization, repository, push } = await deployed();
    const base = (colour) => ({
      'kustomization.yaml': 'resources: [settings.yaml]\n',
      'settings.yaml': FILES['base/settings.yaml'].replace('red', colour),
    });
    const shared = makeRepository(base('red'));
    const { url, close } = await serveRepository(shared);
    onTestFinished(close);
    await pauseObject(client, kustomization, {});
    await push({ 'apps/kustomization.yaml': `resources: ['${url}?ref=main']\n` });
    async function nextBuild(as) {
      const [live, lookup] = [await getObject(client, settings), lookupIn(as)];
      return buildOf(await findSource(as, await parentsOf(live, lookup), lookup), 'next');
    }
    await expect(nextBuild(reader)).rejects.toMatchObject({ details: { connect: [url] } });

    const repositories = openRepositories([...repository.settings.repositories, { url }]);
    const colour = async () => (await nextBuild({ ...client, repositories })).objects[0].data.colour;
    expect(await colour()).toBe('red');
    shared.commit(base('green'));
    expect(await colour()).toBe('green');
  });

  test('follows a value in its Kustomization on into the source of that', async () => {
    const namespace = await newNamespace();
    const child = writeYaml({
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { name: 'child', namespace },
      spec: {
        interval: '1h0m0s',
        path: './base',
        prune: false,
        sourceRef: { kind: 'GitRepository', name: 'git' },
        targetNamespace: namespace,
        images: [{ name: 'shop/api', newTag: 'from-the-parent' }],
        patches: [
          { patch: 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\nspec:\n  replicas: 7\n' },
        ],
      },
    });
    const files = { 'apps/kustomization.yaml': 'resources: [child.yaml]\n', 'apps/child.yaml': child };
    const { reader, ref } = await deployed(files, namespace);
    await expect.poll(() => getObject(client, ref)).toBeDefined();
    const { fields } = await readSource(reader, ref);
    expect(fields.find(({ pointer }) => pointer === `${API}/image`)).toMatchObject({
      file: 'apps/child.yaml',
      line: child.split('\n').findIndex((line) => line.includes('newTag')) + 1,
    });
    expect(fields.find(({ pointer }) => pointer === '/spec/replicas')).toMatchObject({
      file: 'apps/child.yaml',
      line: child.split('\n').findIndex((line) => line.includes('replicas: 7')) + 1,
    });
    expect((await readSourceFile(reader, { ...ref, file: 'apps/child.yaml' })).text).toBe(child);
  });

  test('is printed by kadastre source, from a clone', async () => {
    const { namespace, repository, patch } = await deployed();
    await patch(BY_HAND[0], BY_HAND[3]);
    const command = ['source', 'deploy/api', '-n', namespace];
    const [text, json, without] = await Promise.all([
      runCli([...command, '--clone', repository.folder]),
      runCli([...command, '--clone', repository.folder, '-o', 'json']),
      runCli(command),
    ]);
    expect([text.status, text.stderr]).toEqual([0, '']);
    expect(text.stdout).toMatch(
      /containers\[api\]\.image +apps\/kustomization\.yaml:4 +\w{7} \S+ Test Author/,
    );
    expect(text.stdout).toContain('2 fields differ from the source:');
    expect(text.stdout).toContain(
      'limits.memory\n    live:    (not set)\n    source:  "0.25Gi"\n    set by:  base/api.yaml:24',
    );
    const { source, drift } = JSON.parse(json.stdout);
    expect(source).toEqual({
      tool: 'flux',
      repository: repository.url,
      revision: repository.first,
      path: 'apps',
    });
    expect(drift).toMatchObject([DRIFT[2], DRIFT[6]]);
    expect(drift[1]).not.toHaveProperty('live');
    expect([without.status, without.stdout, without.stderr]).toEqual([
      1,
      '',
      expect.stringContaining('--clone'),
    ]);
  });
});

describe.skipIf(!hasHelm)('an object of a Helm release', () => {
  test('needs no repository, and shows a field deleted by hand', async () => {
    const namespace = await newNamespace();
    const manifest = configMap(namespace, { colour: 'red', size: 'large' });
    await installChart(kubeconfig, namespace, [manifest]);
    const [ref, team] = [refOf(manifest), { ...client, repositories: undefined }];
    expect(await readSource(team, ref)).toMatchObject({ source: { tool: 'helm', revision: '1' }, drift: [] });
    await kubectl(['patch', 'configmap', ref.name, '-n', namespace, '-p', '{"data":{"size":null}}']);
    expect(await driftOf(team, ref)).toEqual([{ pointer: '/data/size', source: 'large' }]);
  });

  test('is edited and compared on a server whose disk is read-only', async () => {
    const namespace = await newNamespace();
    const { home, helm } = await helmIn(kubeconfig, namespace);
    await helm(['install', 'shop', await createChart(home), '--set=replicaCount=0']);
    const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'settings' };
    vi.stubEnv('TMPDIR', kubeconfig);
    expect(await readSource(client, ref)).toMatchObject({
      drift: [],
      warnings: [expect.stringContaining('could not be written')],
    });
    const change = { merge: { data: { colour: 'green' } } };
    const { changes } = await changeObject(client, ref, { change, take: 'all' });
    expect(changes[0].forecast.reason).toContain('set this back to blue');
  });

  test("shows a value of the release only where the object does, and the chart's defaults anywhere", async () => {
    const namespace = await newNamespace();
    const { home, helm } = await helmIn(kubeconfig, namespace);
    const chart = join(home, 'chart');
    mkdirSync(join(chart, 'templates'), { recursive: true });
    writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
    writeFileSync(join(chart, 'values.yaml'), 'colour: crimson\n');
    const manifest = configMap(namespace, {
      colour: '{{ .Values.colour }}',
      url: 'db://{{ .Values.password }}@db',
    });
    writeFileSync(join(chart, 'templates', 'all.yaml'), JSON.stringify(manifest));
    await helm(['install', 'shop', chart, '--set', 'password=a-secret-value']);
    const ref = refOf(manifest);
    await kubectl(['patch', 'configmap', ref.name, '-n', namespace, '-p', '{"data":null}']);
    const result = await readSource(client, ref);
    expect(result.drift).toMatchObject([
      { source: 'crimson', putBack: { data: { colour: 'crimson' } } },
      { source: 'db://<hidden>@db', hidden: true, putBack: undefined },
    ]);
    expect(JSON.stringify(result)).not.toContain('a-secret-value');
  });
});
