import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { planOf } from '#core/bundle/plan.ts';
import { runBundle } from '#test/bundles.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { client, kubectl, newNamespace } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { configMap, deployment } from '#test/objects.ts';

let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});
const run = (object, options?) => runBundle(client, [object], options);
const applyWith = (object, ...flags) => kubectl(['apply', '-f', '-', ...flags], JSON.stringify(object));
const summary = ({ objects }) => objects[0].changes.map(({ op, pointer }) => `${op} ${pointer}`).toSorted();
const service = (name, ports, selector = { app: 'shop' }) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, namespace },
  spec: { ports, selector },
});

describe('after a client-side kubectl apply', () => {
  test('a bundle leaves what kubectl apply --server-side leaves, and its plan says so', async () => {
    const base = deployment(namespace);
    function app(name, image, names, more?) {
      const containers = [{ name: 'api', image, env: names.map((each) => ({ name: each, value: '1' })) }];
      const template = { ...base.spec.template, spec: { containers } };
      return { ...base, metadata: { name, namespace }, spec: { ...base.spec, template, ...more } };
    }
    await Promise.all(
      ['ours', 'theirs'].map((name) => applyWith(app(name, 'api:1', ['A', 'B'], { minReadySeconds: 5 }))),
    );
    await applyWith(app('theirs', 'api:2', ['A']), '--server-side');
    const wanted = app('ours', 'api:2', ['A']);
    const plan = await run(wanted, { dryRun: true });
    expect([plan.ok, summary(plan)]).toEqual([
      true,
      [
        'remove /spec/minReadySeconds',
        'remove /spec/template/spec/containers/0/env/1',
        'replace /spec/template/spec/containers/0/image',
      ],
    ]);
    expect(plan.of.ours.notes).toEqual([expect.stringMatching(/takes over from "kubectl apply"/)]);
    expect((await run(wanted, { plan: planOf(plan.objects) })).results.ours).toBe('configured');
    expect((await live(wanted)).spec).toEqual((await live(app('theirs', '', []))).spec);
    expect((await run(wanted)).of.ours).toMatchObject({ result: 'unchanged', notes: undefined });
  });

  test('a changed port and a shorter selector replace the old ones', async () => {
    await applyWith(service('applied', [{ name: 'http', port: 81 }], { app: 'shop', tier: 'web' }));
    const wanted = service('applied', [{ name: 'http', port: 80 }]);
    const plan = await run(wanted, { dryRun: true });
    expect(summary(plan)).toEqual(['add /spec/ports/0', 'remove /spec/ports/0', 'replace /spec/selector']);
    expect((await run(wanted)).ok).toBe(true);
    expect((await live(wanted)).spec).toMatchObject({ ports: [{ port: 80 }] });
  });

  test("an ignored field stays, and another manager's field is still a conflict", async () => {
    const map = (data) => configMap(namespace, data, { name: 'mixed' });
    await applyWith(map({ ignored: '1', patched: '1', dropped: '1' }));
    await kubectl(['-n', namespace, 'patch', 'configmap/mixed', '-p', '{"data":{"patched":"2"}}']);
    const before = await live(map());
    const options = { ignoreFields: ['/data/ignored'] };
    expect((await run(map({ patched: '1' }), options)).of.mixed.message).toMatch(
      /data.patched \(kubectl-patch\)/,
    );
    expect(await live(map())).toEqual(before);
    await run(map({ patched: '1' }), { ...options, forceConflicts: true });
    expect((await live(map())).data).toEqual({ ignored: '1', patched: '1' });
  });

  test('what kubectl applies after the plan is not overwritten', async () => {
    const map = (a) => configMap(namespace, { a }, { name: 'late' });
    await applyWith(map('1'));
    const plan = planOf((await run(map('2'), { dryRun: true })).objects);
    await applyWith(map('3'));
    expect((await run(map('2'), { plan })).of.late.message).toMatch(/plan is out of date/);
    expect((await live(map())).data).toEqual({ a: '3' });
  });

  test("the plan does not show kubectl's copy of a sensitive field", async () => {
    const map = (a) => configMap(namespace, { a }, { name: 'private' });
    await applyWith(map('old-value'));
    const plan = await run(map('new-value'), { dryRun: true, sensitiveFields: ['/data/a'] });
    expect(summary(plan)).toEqual(['replace /data/a']);
    expect(JSON.stringify(plan)).not.toMatch(/(old|new)-value/);
  });
});

test.each([
  ['named', { name: 'http' }],
  ['unnamed', {}],
])('a port (%s) that kubectl patched is a conflict, to keep or to take', async (name, port) => {
  const wanted = service(name, [{ ...port, port: 80 }]);
  const ports = async () => (await live(wanted)).spec.ports.map((each) => each.port);
  await run(wanted);
  const patch = [{ op: 'replace', path: '/spec/ports/0/port', value: 81 }];
  await kubectl(['-n', namespace, 'patch', 'service', name, '--type=json', '-p', JSON.stringify(patch)]);
  expect((await run(wanted)).of[name].message).toMatch(
    /^Other managers own spec.ports.*81.*\(kubectl-patch\)/,
  );
  const { id } = (await run(wanted, { dryRun: true })).of[name].changes.find(({ op }) => op === 'remove');
  expect([(await run(wanted, { keep: [id] })).ok, await ports()]).toEqual([true, [81]]);
  expect([(await run(wanted, { take: [id] })).results[name], await ports()]).toEqual(['configured', [80]]);
});

test('a name that the file itself repeats is blamed on the file', async () => {
  await run(service('twice', [{ name: 'http', port: 80 }]));
  const { of } = await run(
    service(
      'twice',
      [81, 82].map((port) => ({ name: 'http', port })),
    ),
  );
  expect(of.twice.message).toMatch(/^bundle.yaml:1: .*Duplicate value/);
});

test.each([
  [
    'storage.k8s.io/v1',
    'StorageClass',
    (n) => ({ provisioner: 'example.test/disk', parameters: { n: `${n}` } }),
  ],
  ['scheduling.k8s.io/v1', 'PriorityClass', (value) => ({ value })],
])('recreate knows what is immutable in a %s %s', async (apiVersion, kind, fields) => {
  const name = uniqueName('class');
  const version = (n) => ({ apiVersion, kind, metadata: { name }, ...fields(n) });
  await run(version(1));
  onTestFinished(() => kubectl(['delete', kind, name]));
  expect((await run(version(2), { recreate: true })).results[name]).toBe('recreated');
  expect(await live(version(2))).toMatchObject(fields(2));
});
