import { afterAll, expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { patchForGit, removalOf } from '#core/survey/actions.ts';
import { NO_SURVEY, withEvent } from '#core/survey/result.ts';
import { readYaml } from '#core/yaml/read.ts';
import { listPages } from '#server/cluster/objects.ts';
import { runCli } from '#test/cli.ts';
import { access, apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';
import { pauseObject } from '../pause.ts';
import { CONCURRENT_KINDS } from '../scan.ts';
import { survey } from './survey.ts';

const server = await startTestServer();
afterAll(() => server.close());

async function surveyed(scope, as = client) {
  let result = NO_SURVEY;
  for await (const event of survey(as, scope)) result = withEvent(result, event);
  return result;
}

async function proxied() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

const on = ({ kind, metadata }) => ['-n', metadata.namespace, `${kind}/${metadata.name}`];
const patch = (object, change) => kubectl(['patch', ...on(object), '-p', JSON.stringify(change)]);
const helmMarks = { annotations: { 'meta.helm.sh/release-name': 'shop' } };

test('pauses by anyone are found, overdue first, and a copied annotation is none', async () => {
  const namespace = await newNamespace();
  const [timed, foreign] = [configMap(namespace, { a: '1' }), configMap(namespace, { a: '1' })];
  const held = await apply('someone', deployment(namespace));
  const git = await deployFromGit(client, namespace, [timed, foreign]);
  await kubectl(['annotate', ...on(foreign), 'kustomize.toolkit.fluxcd.io/reconcile=Disabled']);
  await pauseObject(client, git.ref, { reason: 'freeze' });
  await pauseObject(client, refOf(timed), { reason: 'incident', for: '1h' });
  const { annotations } = (await live(timed)).metadata;
  await apply('copier', configMap(namespace, {}, { annotations }));
  // Moves the end into the past, in place of waiting for it.
  const record = annotations['kadastre/pause'].replaceAll(/"until":"\d{4}/g, '"until":"2001');
  await kubectl([
    'annotate',
    '--overwrite',
    '--field-manager=test',
    ...on(timed),
    `kadastre/pause=${record}`,
  ]);

  const { paused } = await surveyed({ namespace });
  expect(paused).toMatchObject([
    { ref: refOf(timed), switch: 'flux-object', reason: 'incident', overdue: true, by: expect.any(String) },
    { ref: git.ref, switch: 'flux-suspend', reason: 'freeze', overdue: undefined, since: expect.any(String) },
    { ref: refOf(foreign), by: undefined, owner: { manager: 'kubectl-annotate' }, resumable: true },
    { ref: refOf(held), switch: 'deployment', owner: { manager: 'someone' } },
  ]);
});

test('a manual change has a forecast that comes true, and only findings are read in full', async () => {
  const namespace = await newNamespace();
  const [edited, caughtUp, untouched] = [1, 2, 3].map(() => configMap(namespace, { a: 'git' }));
  const git = await deployFromGit(client, namespace, [edited, caughtUp, untouched]);
  const unmanaged = await apply('test', configMap(namespace, { a: '1' }));
  for (const object of [edited, unmanaged]) await patch(object, { data: { a: 'hot', b: 'new' } });
  await apply('kadastre-edit', caughtUp);
  await kubectl(['annotate', ...on(untouched), 'reconcile.fluxcd.io/requestedAt=now']);

  const proxy = await proxied();
  const { manual, counts } = await surveyed({ namespace }, proxy.client);
  const of = (object) => manual.find(({ ref }) => ref.name === object.metadata.name);
  const patched = { owner: { manager: 'kubectl-patch' }, shared: false, forecast: { verdict: 'reverted' } };
  expect(manual).toHaveLength(2);
  expect(of(edited)).toMatchObject({
    managedBy: git.ref,
    heir: { manager: 'kustomize-controller', operation: 'Apply' },
    fields: [
      { pointer: '/data/a', ...patched },
      { pointer: '/data/b', ...patched },
    ],
  });
  expect(of(caughtUp).fields).toMatchObject([{ shared: true, forecast: { verdict: 'stays' } }]);
  expect(counts.filter(({ manager }) => manager === 'kubectl-patch')).toEqual([
    { apiVersion: 'v1', kind: 'ConfigMap', namespace, manager: 'kubectl-patch', objects: 2 },
  ]);
  expect(proxy.seen({ path: /\/configmaps\// })).toHaveLength(2);
  expect(proxy.seen({ path: /\/kustomizations\// })).toHaveLength(1);
  expect(proxy.seen({ path: /\/(events|leases|endpointslices|secrets|nodes)\b/ })).toEqual([]);

  await git.reconcile();
  expect((await live(edited)).data).toEqual({ a: 'git' });
});

test('Secrets are surveyed on request only', async () => {
  const namespace = await newNamespace();
  const object = secret(namespace, { stringData: { a: 'one' } });
  await apply('helm', { ...object, metadata: { ...object.metadata, ...helmMarks } });
  await patch(object, { stringData: { a: 'two' } });
  expect((await surveyed({ namespace })).manual).toEqual([]);
  expect((await surveyed({ namespace, secrets: 'true' })).manual).toMatchObject([
    { managedBy: { name: 'shop' }, fields: [{ pointer: '/data/a' }] },
  ]);
});

test('a manual change can be copied as a patch, and removed with the list item that it added', async () => {
  const namespace = await newNamespace();
  const object = deployment(namespace, [{ name: 'api', image: 'a:1', env: [{ name: 'KEPT', value: '1' }] }]);
  await apply('helm', { ...object, metadata: { ...object.metadata, ...helmMarks } });
  await kubectl(['set', 'env', ...on(object), 'DEBUG=1']);
  const query = refOf(object);
  const events = await server.call('GET /survey', { query: { namespace } });
  const [finding] = events.reduce(withEvent, NO_SURVEY).manual;
  const env = '/spec/template/spec/containers/0/env';
  expect(finding.fields).toMatchObject([{ pointer: `${env}/1/value` }]);

  const view = await server.call('GET /object', { query });
  expect(readYaml(readYaml(patchForGit(view, finding)).patches[0].patch)).toEqual([
    { op: 'test', path: '/spec/template/spec/containers/0/name', value: 'api' },
    { op: 'add', path: `${env}/1`, value: { name: 'DEBUG', value: '1' } },
  ]);

  const { request, warnings } = removalOf(view, finding);
  expect(warnings).toEqual([expect.stringMatching(/^If Helm release shop sets .*DEBUG.* next upgrade/)]);
  await server.call('POST /object/edit', { query, body: { ...request, take: 'all' } });
  expect((await live(object)).spec.template.spec.containers[0].env).toEqual([{ name: 'KEPT', value: '1' }]);
  expect((await surveyed({ namespace })).manual).toEqual([]);
  const later = await server.call('GET /object', { query });
  expect(() => removalOf(later, finding)).toThrow('has changed since the survey');
});

test('it names what could not be read, and carries on', async () => {
  const namespace = await newNamespace();
  await apply('test', deployment(namespace));
  const user = await userWith([{ apiGroups: ['apps'], resources: ['*'], verbs: ['list'] }], namespace);
  const result = await surveyed({ namespace }, user.client);
  expect(result.paused).toHaveLength(1);
  expect(result.unread).toContainEqual({ what: 'ConfigMap', forbidden: true, message: expect.any(String) });
  expect(result).toMatchObject({ kindsDone: result.kinds, finishedAt: expect.any(String) });
  await expect(surveyed({ namespace: `${namespace}-typo` })).rejects.toMatchObject({ code: 'not-found' });
});

test('a list goes on from the token that comes with the expiry of its own', async () => {
  const namespace = await newNamespace();
  for (const name of ['a', 'b', 'c'])
    await apply('test', configMap(namespace, {}, { name, labels: { x: 'y' } }));
  const path = ['api', 'v1', 'namespaces', namespace, 'configmaps'];
  const { metadata } = (await client.request({ path, query: { limit: '1', labelSelector: 'x=y' } })).body;
  const proxy = await proxied();
  const body = { kind: 'Status', code: 410, reason: 'Expired', metadata: { continue: metadata.continue } };
  proxy.inject({ path: /continue=/ }, { status: 410, body }, 1);

  const names = [];
  const options = { namespace, pageSize: 1, labelSelector: 'x=y' };
  for await (const page of listPages(proxy.client, { apiVersion: 'v1', kind: 'ConfigMap' }, options)) {
    names.push(...page.map((each) => each.metadata.name));
  }
  expect(names).toEqual(['a', 'b', 'c']);
});

test('few kinds are read at once, and cancelling ends their requests', async () => {
  const proxy = await proxied();
  const lists = { path: /limit=/ };
  proxy.inject(lists, 'hang');
  const cancel = new AbortController();
  const events = survey(proxy.client, {}, cancel.signal);
  expect((await events.next()).value.type).toBe('started');
  await expect.poll(() => proxy.countOpen(lists)).toBe(CONCURRENT_KINDS);
  cancel.abort();
  await expect(async () => {
    for await (const { type } of events) expect(type).not.toBe('finished');
  }).rejects.toThrow('aborted');
  await expect.poll(() => proxy.countOpen(lists)).toBe(0);
  expect(proxy.seen(lists)).toHaveLength(CONCURRENT_KINDS);
});

test('the command prints a table for one namespace, and JSON for all', async () => {
  const namespace = await newNamespace();
  const object = await apply('helm', configMap(namespace, { a: '1' }, helmMarks));
  await patch(object, { data: { a: '2' } });
  const { name } = object.metadata;
  const [table, json] = await Promise.all([
    runCli(['survey', '-n', namespace]),
    runCli(['survey', '-A', '-o', 'json']),
  ]);
  expect([table.status, json.status], table.stderr + json.stderr).toEqual([0, 0]);
  expect(table.stdout.split('\n').map((line) => line.split(/ {3,}/))).toEqual([
    ['Paused: none found'],
    [''],
    ['Manual changes'],
    ['OBJECT', 'FIELD', 'BY', 'AGE', 'MANAGED BY', 'FORECAST'],
    [
      `ConfigMap ${namespace}/${name}`,
      'data.a',
      'kubectl patch',
      expect.any(String),
      'Helm release shop',
      'unknown',
    ],
    [''],
  ]);
  expect(JSON.parse(json.stdout).manual.map(({ ref }) => ref.name)).toContain(name);
});
