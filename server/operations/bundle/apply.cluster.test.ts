import { beforeAll, describe, expect, test } from 'vitest';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { filesOf, outcomeOf, runBundle } from '#test/bundles.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';
import { heldBy, live } from '#test/editing.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';
import { applyBundle } from './apply.ts';

let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});
const run = (objects, options?, onEvent?) => runBundle(client, objects, options, onEvent);
const map = (name, data, annotations?) =>
  configMap(namespace, data, { name, ...(annotations && { annotations }) });
const named = (name, object, annotations = {}) => ({
  ...object,
  metadata: { ...object.metadata, name, annotations },
});
const wave = (number) => ({ 'argocd.argoproj.io/sync-wave': String(number) });
const running = (image) => deployment(namespace, [{ name: 'api', image }], { paused: false });

describe('stages', () => {
  test('a custom resource, its Namespace, its CRD and an invalid Service each get a result', async () => {
    const home = uniqueName('home');
    const objects = [
      named('custom', widget(`${home}.test/v1`, home, { size: 1 })),
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: home } },
      widgetCrd(`${home}.test`),
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name: 'bad', namespace },
        spec: { ports: [{ port: 0 }] },
      },
      map('later', {}, wave(1)),
    ];
    const definitions = { [home]: 'created', [`widgets.${home}.test`]: 'created' };
    const plan = await run(objects, { dryRun: true });
    expect(plan.results).toEqual({ ...definitions, custom: 'unchecked', bad: 'failed', later: 'created' });
    expect(plan.of.bad.message).toMatch(/^bundle.yaml:7: spec.ports\[0\].port/);
    await expect(live(objects[1])).rejects.toMatchObject({ code: 'not-found' });

    expect(await run(objects)).toMatchObject({
      ok: false,
      results: { ...definitions, custom: 'created', bad: 'failed', later: 'skipped' },
    });
    objects[3].spec.ports[0].port = 80;
    expect(await run(objects)).toMatchObject({
      ok: true,
      results: { custom: 'unchanged', bad: 'created', later: 'created' },
    });
  });

  test('a wave waits for the one before to be ready, and a rerun finishes a stopped run', async () => {
    const [broken, next] = [named('first', running('api:missing'), wave(1)), map('second', {}, wave(2))];
    const stop = new AbortController();
    const stopped = await outcomeOf(
      applyBundle(client, filesOf([next, broken]), {}, stop.signal),
      ({ objects }) => {
        if (objects?.[0].state === 'waiting') stop.abort();
      },
    );
    expect(stopped).toMatchObject({
      ok: false,
      obstacle: expect.stringMatching(/^Stopped/),
      results: { first: 'failed', second: 'skipped' },
    });
    broken.spec.template.spec.containers[0].image = 'api:1';
    expect((await run([next, broken])).results).toEqual({ first: 'configured', second: 'created' });
    expect((await live(broken)).status.availableReplicas).toBe(1);
  });

  test.each([
    ['--wait', { wait: true }, []],
    ['a dependant', {}, ['skipped']],
  ])('%s waits for an object to be ready', async (_, options, others) => {
    const name = uniqueName('unready');
    const needs = { 'config.kubernetes.io/depends-on': `apps/namespaces/${namespace}/Deployment/${name}` };
    const files = filesOf([
      named(name, running('api:missing')),
      ...others.map(() => map('needy', {}, needs)),
    ]);
    const stop = new AbortController();
    const { objects } = await outcomeOf(applyBundle(client, files, options, stop.signal), (event) => {
      if (event.objects?.[0].state === 'waiting') stop.abort();
    });
    expect(objects.map(({ result }) => result)).toEqual(['failed', ...others]);
    expect(objects[0].message).toMatch(/^It was applied, but is not ready/);
  });

  test('an object whose readiness was never looked at has not failed', async () => {
    const stop = new AbortController();
    const request = (sent) => client.request(sent).finally(() => sent.method === 'PATCH' && stop.abort());
    const events = applyBundle({ ...client, request }, filesOf([map('unseen')]), { wait: true }, stop.signal);
    expect(await outcomeOf(events)).toMatchObject({ ok: false, results: { unseen: 'created' } });
  });

  test('an object that is being deleted is pointed out', async () => {
    const leaving = configMap(namespace, {}, { name: 'leaving', finalizers: ['example.test/hold'] });
    await run([leaving]);
    await kubectl(['-n', namespace, 'delete', 'configmap/leaving', '--wait=false']);
    expect((await run([leaving])).of.leaving.notes).toEqual([expect.stringMatching(/^It is being deleted/)]);
  });

  test('an object outside the bundle is waited for', async () => {
    const dependant = map(
      'dependant',
      {},
      { 'config.kubernetes.io/depends-on': `/namespaces/${namespace}/ConfigMap/outside` },
    );
    const { results } = await run([dependant], {}, async ({ objects }) => {
      if (objects?.[0].state === 'waiting') await apply('test', map('outside'));
    });
    expect([results, (await live(map('outside'))).kind]).toEqual([{ dependant: 'created' }, 'ConfigMap']);
  });

  test.each([
    [500, 'Internal error occurred: failed calling webhook "a": connection refused', 'created', 3],
    [429, 'Too many requests', 'created', 3],
    [422, 'is invalid', 'failed', 1],
  ])('a refusal with status %i', async (status, message, result, tries) => {
    let writes = 0;
    const request = (sent) =>
      sent.method === 'PATCH' && ++writes < 3
        ? Promise.reject(new ClusterError(status, { message }))
        : client.request(sent);
    const { objects } = await runBundle({ ...client, request }, [configMap(namespace)]);
    expect([objects[0].result, writes]).toEqual([result, tries]);
  });

  test('a misspelt built-in kind fails at once, and another kind is waited for', async () => {
    expect(await run([{ ...configMap(namespace), kind: 'Configmap' }])).toMatchObject({
      message: '1 failed.',
      objects: [{ message: 'bundle.yaml:1: The cluster has no kind "Configmap" in v1.' }],
    });
    expect((await run([widget('never.test/v1', namespace, {})], { timeout: '1s' })).message).toMatch(
      /^Timed out after 1s/,
    );
  });
});

describe('the gate', () => {
  test('holds what is marked post-cluster while the rest goes first', async () => {
    const objects = [map('network'), map('application', {}, { 'kadastre/phase': 'post-cluster' })];
    const stop = new AbortController();
    const held = await outcomeOf(
      applyBundle(client, filesOf(objects), { minNodes: 9999 }, stop.signal),
      ({ waitingFor }) => {
        if (waitingFor?.length) stop.abort();
      },
    );
    expect(held).toMatchObject({
      message: expect.stringMatching(/Ready Nodes: \d+ of 9999/),
      results: { network: 'created', application: 'skipped' },
    });
    expect((await run(objects)).results.application).toBe('created');
  });
});

describe('conflicts', () => {
  test('are decided field by field, or forced', async () => {
    await apply('helm', map('shared', { a: '1', b: '1' }));
    const ours = [map('shared', { a: '2', b: '2' })];
    const { changes, result } = (await run(ours, { dryRun: true })).of.shared;
    expect([result, changes]).toMatchObject([
      'failed',
      [{ before: '1', after: '2', takenFrom: [{ manager: 'helm' }] }, {}],
    ]);
    expect((await run(ours, { take: [changes[0].id] })).of.shared.message).toMatch(/own data.b \(helm\)/);
    await run(ours, { take: [changes[0].id], keep: [changes[1].id] });
    expect((await live(ours[0])).data).toEqual({ a: '2', b: '1' });
    await run(ours, { forceConflicts: true, fieldManager: 'ci' });
    expect(await heldBy(ours[0], 'ci')).toEqual(['data.a', 'data.b']);
  });

  test('a dropped field that another manager holds is pointed out', async () => {
    await run([map('both', { a: '1', b: '1' })]);
    await apply('helm', map('both', { b: '1' }));
    await apply('kustomize-controller', map('both', { b: '1' }));
    await kubectl(['apply', '-f', '-'], JSON.stringify(map('older', { a: '1', b: '1' })));
    const { of } = await run([map('both', { a: '1' }), map('older', { a: '1' })], { dryRun: true });
    expect(of.both.notes).toEqual([
      expect.stringMatching(/^data.b is gone .*: (Helm and Flux|Flux and Helm) hold it.$/),
    ]);
    expect(of.older.changes).toMatchObject([{ op: 'remove', pointer: '/data/b', takenFrom: [] }]);
  });
});

describe('options', () => {
  test('an ignored field keeps its value, and is released', async () => {
    const app = deployment(namespace, undefined, { replicas: 3 });
    await run([app]);
    app.spec.replicas = 9;
    for (const dryRun of [true, false]) {
      expect((await run([app], { ignoreFields: ['/spec/replicas'], dryRun })).objects[0].result).toBe(
        'unchanged',
      );
    }
    expect((await live(app)).spec.replicas).toBe(3);
    const held = await heldBy(app, 'kadastre-bundle');
    expect(held).toContain('spec.selector');
    expect(held).not.toContain('spec.replicas');
  });

  test('a sensitive field shows in no diff or error', async () => {
    const options = { sensitiveFields: ['/data/a.b', '/metadata/labels/token'], dryRun: true };
    await run([map('private', { 'a.b': 'first-value' })]);
    const changed = await run([map('private', { 'a.b': 'second-value' })], options);
    const refused = await run([configMap(namespace, {}, { labels: { token: 'third value' } })], options);
    expect([changed.objects[0].changes.length, refused.objects[0].result]).toEqual([1, 'failed']);
    expect(JSON.stringify([changed, refused])).not.toMatch(/(first|second|third).value/);
  });

  test('recreate never deletes a claim', async () => {
    const claim = (mode) => ({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data', namespace },
      spec: { accessModes: [mode], resources: { requests: { storage: '1Gi' } } },
    });
    await run([claim('ReadWriteOnce')]);
    const { of } = await run([claim('ReadWriteMany')], { recreate: true });
    expect(of.data).toMatchObject({
      result: 'failed',
      message: expect.stringMatching(/loses what it holds/),
    });
  });

  test('recreate is for an immutable field of an object that is otherwise valid and may be deleted', async () => {
    const frozen = (data) => ({ ...map('frozen', data), immutable: true });
    await run([frozen({ a: '1' })]);
    const { uid } = (await live(frozen())).metadata;
    const result = async (data, options) => (await run([frozen(data)], options)).results.frozen;
    expect(await result({ a: '2' }, {})).toBe('failed');
    expect(await result({ 'bad key': '2' }, { recreate: true })).toBe('failed');
    expect(await result({ a: '2' }, { recreate: true, dryRun: true })).toBe('recreated');
    expect((await live(frozen())).metadata.uid).toBe(uid);
    expect(await result({ a: '2' }, { recreate: true })).toBe('recreated');

    await result({ a: '2' }, { applyOnly: true });
    expect(await result({ a: '2' }, {})).toBe('unchanged');
    expect((await run([frozen({ a: '3' })], { recreate: true })).of.frozen.message).toMatch(
      /marked apply-only/,
    );
  });
});
