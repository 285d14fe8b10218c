import { beforeAll, describe, expect, test } from 'vitest';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { filesOf, outcomeOf, runBundle } from '#test/bundles.ts';
import { runCli } from '#test/cli.ts';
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
      message: expect.stringMatching(/^Stopped/),
      results: { first: 'failed', second: 'skipped' },
    });
    broken.spec.template.spec.containers[0].image = 'api:1';
    expect((await run([next, broken])).results).toEqual({ first: 'configured', second: 'created' });
    expect((await live(broken)).status.availableReplicas).toBe(1);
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
    expect((await run([{ ...configMap(namespace), kind: 'Configmap' }])).message).toBe('1 failed.');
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
    await kubectl(['apply', '-f', '-'], JSON.stringify(map('older', { a: '1', b: '1' })));
    const { of } = await run([map('both', { a: '1' }), map('older', { a: '1' })], { dryRun: true });
    expect(of.both.notes).toEqual(['data.b is gone from the file, but stays: Helm holds it.']);
    expect(of.older.notes).toEqual(['data.b is gone from the file, but stays: kubectl apply holds it.']);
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
    expect(await heldBy(app, 'kadastre-bundle')).not.toContain('spec.replicas');
  });

  test('a sensitive field shows in no diff or error', async () => {
    const options = { sensitiveFields: ['/data/a.b', '/metadata/labels/token'], dryRun: true };
    await run([map('private', { 'a.b': 'first-value' })]);
    const changed = await run([map('private', { 'a.b': 'second-value' })], options);
    const refused = await run([configMap(namespace, {}, { labels: { token: 'third value' } })], options);
    expect([changed.objects[0].changes.length, refused.objects[0].result]).toEqual([1, 'failed']);
    expect(JSON.stringify([changed, refused])).not.toMatch(/(first|second|third).value/);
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

test('kadastre apply reads standard input, prints JSON, and sets its exit status', async () => {
  const stdin = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: piped }';
  const [applied, misused, broken] = await Promise.all([
    runCli(['apply', '-f', '-', '-n', namespace, '-o', 'json', '--wait'], { stdin }),
    runCli(['apply', '-f', '-', '--prune'], { stdin }),
    runCli(['apply', '-f', 'no-such-file']),
  ]);
  expect(JSON.parse(applied.stdout)).toEqual({
    objects: [{ apiVersion: 'v1', kind: 'ConfigMap', namespace, name: 'piped', result: 'created' }],
  });
  expect([applied.status, misused.status, broken.status]).toEqual([0, 2, 1]);
});
