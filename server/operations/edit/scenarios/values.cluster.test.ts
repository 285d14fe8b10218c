import { beforeAll, describe, expect, test } from 'vitest';
import { apply, installCrd, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live, open, summary } from '#test/editing.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';

const POD = 'spec.template.spec';
const pod = (object) => object.spec.template.spec;
const names = (list) => list.map(({ name }) => name);
const env = (...keys) => keys.map((name) => ({ name, value: name.toLowerCase() }));
let namespace;
beforeAll(async () => {
  [namespace] = await Promise.all([newNamespace(), installCrd(widgetCrd('values.test'))]);
});

const app = (container = {}, spec = {}) =>
  apply('git', deployment(namespace, [{ name: 'api', image: 'shop/api:1', ...container }], spec));
const custom = (spec) => apply('git', widget('values.test/v1', namespace, spec));

describe('text', () => {
  const data = {
    long: 'word '.repeat(60),
    trailing: 'space ',
    crlf: 'a\r\nb\r\n',
    none: 'a\nb',
    one: 'a\nb\n',
    two: 'a\nb\n\n',
    odd: '\u0085\u2028\u007f\t😀',
    on: 'on',
    exponent: '1e3',
    agent: '007',
    ['__proto__']: 'an ordinary key',
  };

  test('every value is byte-identical after a label is changed', async () => {
    const map = await apply('git', configMap(namespace, data));
    await edit(map, (draft) => (draft.metadata.labels = { touched: 'yes' }));
    expect(Object.entries((await live(map)).data).toSorted()).toEqual(Object.entries(data).toSorted());
  });

  test('the same values, typed, go by apply', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    expect((await edit(map, (draft) => (draft.data = { a: '1', ...data }))).method).toBe('apply');
    expect((await live(map)).data).toMatchObject(data);
  });

  test('saving without an edit writes nothing', async () => {
    const map = await apply('git', configMap(namespace, data));
    const { saveText } = await open(map);
    expect(await saveText((text) => `# a comment\n${text}`)).toEqual({
      method: 'none',
      changes: [],
      warnings: [],
    });
    expect((await live(map)).metadata.resourceVersion).toBe(map.metadata.resourceVersion);
  });

  test('an octal mode, a date and a 64-bit integer are read as kubectl reads them', async () => {
    const object = await custom({ size: 9007199254740995n, note: 'x' });
    const { saveText } = await open(object);
    await saveText((text) => text.replace('note: x', 'note: 2024-01-01\n  free:\n    defaultMode: 0440'));
    expect((await live(object)).spec).toMatchObject({
      size: 9007199254740995n,
      note: '2024-01-01',
      free: { defaultMode: 288 },
    });
  });
});

describe('deleting', () => {
  test("another's field goes, by patch", async () => {
    const map = await apply('git', configMap(namespace, { a: '1', b: '2' }));
    const result = await edit(map, (draft) => delete draft.data.a);
    expect([result.method, ...summary(result)]).toEqual(['patch', 'remove data.a from git']);
    expect((await live(map)).data).toEqual({ b: '2' });
  });

  test('a key that client-side apply made goes, and its owner is named', async () => {
    const map = configMap(namespace, { a: '1', b: '2' });
    await kubectl(['apply', '-f', '-'], JSON.stringify(map));
    expect(summary(await edit(map, (draft) => delete draft.data.a))).toEqual([
      'remove data.a from kubectl-client-side-apply',
    ]);
    expect((await live(map)).data).toEqual({ b: '2' });
  });

  test('a field that we share with another goes too', async () => {
    const manifest = configMap(namespace, { a: '1' });
    await edit(await apply('git', manifest), (draft) => (draft.data.b = '2'));
    await apply('git', { ...manifest, data: { a: '1', b: '2' } });
    expect(summary(await edit(manifest, (draft) => delete draft.data.b))).toEqual(['remove data.b from git']);
    expect((await live(manifest)).data).toEqual({ a: '1' });
  });

  test('our own field goes by apply, and our entry with it', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    await edit(map, (draft) => (draft.data.b = '2'));
    expect((await edit(map, (draft) => delete draft.data.b)).method).toBe('apply');
    expect((await live(map)).metadata.managedFields).toEqual(map.metadata.managedFields);
  });

  test('replicas: 7 becomes 1, and the review says why', async () => {
    const object = await app({}, { replicas: 7 });
    const { changes } = await edit(object, (draft) => delete draft.spec.replicas);
    expect(changes).toMatchObject([
      { op: 'replace', before: 7, after: 1, note: expect.stringContaining('default') },
    ]);
    expect(await heldBy(object)).toEqual([]);
  });

  test('a strategy becomes Recreate when its defaulted rollingUpdate is deleted too', async () => {
    const object = await app();
    const refusal = await edit(object, (draft) => (draft.spec.strategy.type = 'Recreate')).catch(
      (error) => error,
    );
    expect(refusal.details.problems).toMatchObject([{ pointer: '/spec/strategy/rollingUpdate' }]);
    await edit(object, (draft) => (draft.spec.strategy = { type: 'Recreate' }));
    expect((await live(object)).spec.strategy).toEqual({ type: 'Recreate' });
  });

  test.each([
    ['an empty map', (free) => (free.inner = {}), { keep: 1, inner: {} }],
    ['null', (free) => (free.inner = null), { keep: 1, inner: null }],
    ['absent', (free) => delete free.inner, { keep: 1 }],
  ])('{a: 1} becomes %s', async (_, change, expected) => {
    const object = await custom({ free: { keep: 1, inner: { a: 1 } } });
    await edit(object, (draft) => change(draft.spec.free));
    expect((await live(object)).spec.free).toEqual(expected);
  });

  test('a label set to null ends as the preview showed', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }, { labels: { tier: 'web', team: 'a' } }));
    const { changes } = await edit(map, (draft) => (draft.metadata.labels.tier = null));
    expect(changes).toMatchObject([{ pointer: '/metadata/labels/tier', note: expect.any(String) }]);
    expect((await live(map)).metadata.labels.tier).toBe(changes[0].after);
  });
});

describe('lists', () => {
  test('an env var inserted at the front stays there, by apply', async () => {
    const object = await app({ env: env('A', 'B') });
    const result = await edit(object, (draft) => pod(draft).containers[0].env.unshift(...env('X')));
    expect(result.method).toBe('apply');
    expect(names(pod(await live(object)).containers[0].env)).toEqual(['X', 'A', 'B']);
    const item = `${POD}.containers[api].env[X]`;
    expect(await heldBy(object)).toEqual([item, `${item}.name`, `${item}.value`]);
  });

  test('a reorder is one change, and claims nothing', async () => {
    const object = await app({ env: env('A', 'B', 'C') });
    const result = await edit(object, (draft) => (pod(draft).containers[0].env = env('C', 'A', 'B')));
    expect(summary(result)).toEqual([`reorder ${POD}.containers[api].env`]);
    expect(names(pod(await live(object)).containers[0].env)).toEqual(['C', 'A', 'B']);
    expect(await heldBy(object)).toEqual([]);
  });

  test("changing a port's number is a removal and an addition", async () => {
    const object = await app({ ports: [{ containerPort: 80, name: 'http' }] });
    const result = await edit(object, (draft) => (pod(draft).containers[0].ports[0].containerPort = 81));
    const ports = `${POD}.containers[api].ports`;
    expect(summary(result)).toEqual([`remove ${ports}[80/TCP] from git`, `add ${ports}[81/TCP]`]);
    expect(pod(await live(object)).containers[0].ports).toEqual([
      { containerPort: 81, name: 'http', protocol: 'TCP' },
    ]);
  });

  test('one more toleration takes the whole list, and keeps its entries', async () => {
    const manifest = deployment(namespace);
    pod(manifest).tolerations = [{ key: 'a', operator: 'Exists' }];
    await apply('git', manifest);
    const result = await edit(manifest, (draft) =>
      pod(draft).tolerations.push({ key: 'b', operator: 'Exists' }),
    );
    expect([result.method, ...summary(result)]).toEqual(['apply', `replace ${POD}.tolerations from git`]);
    expect(pod(await live(manifest)).tolerations.map(({ key }) => key)).toEqual(['a', 'b']);
  });

  test('a list that repeats a key can be edited beside, at and into the repeat', async () => {
    const manifest = deployment(namespace, [
      { name: 'api', image: 'shop/api:1', env: [...env('A', 'B'), { name: 'A', value: 'again' }] },
    ]);
    await kubectl(['create', '-f', '-'], JSON.stringify(manifest));
    const values = async () => pod(await live(manifest)).containers[0].env.map(({ value }) => value);
    const list = `${POD}.containers[api].env`;

    const beside = await edit(manifest, (draft) => (pod(draft).containers[0].env[1].value = 'new'));
    expect(summary(beside)).toEqual([`replace ${list}[B].value from kubectl-create`]);
    const at = await edit(manifest, (draft) => (pod(draft).containers[0].env[2].value = 'last'));
    expect(summary(at)).toEqual([`replace ${list}[A] from kubectl-create`]);
    const into = await edit(manifest, (draft) => pod(draft).containers[0].env.push(...env('B')));
    expect(into.warnings.join()).toMatch(/hides previous definition/);
    expect(await values()).toEqual(['a', 'new', 'last', 'b']);
  });

  test('an env var changes from value to valueFrom', async () => {
    const object = await app({ env: env('A') });
    const valueFrom = { configMapKeyRef: { name: 'settings', key: 'a' } };
    await edit(object, (draft) => (pod(draft).containers[0].env = [{ name: 'A', valueFrom }]));
    expect(pod(await live(object)).containers[0].env).toEqual([{ name: 'A', valueFrom }]);
  });
});

describe('when the cluster does something else than was typed', () => {
  test.each([
    ['deleting dnsPolicy', (draft) => delete pod(draft).dnsPolicy, /dnsPolicy stays/],
    [
      '1000m for 1',
      (draft) => (pod(draft).containers[0].resources.limits.cpu = '1000m'),
      /cpu does not change/,
    ],
    ['editing status', (draft) => (draft.status = { replicas: 9 }), /status is written by the cluster/],
  ])('%s writes nothing, and says so', async (_, change, warning) => {
    const object = await app({ resources: { limits: { cpu: '1' } } });
    expect(await edit(object, change)).toEqual({
      method: 'none',
      changes: [],
      warnings: [expect.stringMatching(warning)],
    });
    expect(await heldBy(object)).toEqual([]);
  });

  test("a Service's type brings and takes other fields, and a new port is a placeholder", async () => {
    const service = await apply('git', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'web', namespace },
      spec: { ports: [{ port: 80 }] },
    });
    const opened = await edit(service, (draft) => (draft.spec.type = 'NodePort'));
    expect(opened.method).toBe('apply');
    expect(opened.changes.find(({ pointer }) => pointer.endsWith('nodePort')).note).toMatch(
      /Assigned on save/,
    );
    expect(await heldBy(service)).toEqual(['spec.type']);

    const closed = await edit(service, (draft) => (draft.spec.type = 'ClusterIP'));
    expect(summary(closed).toSorted()).toEqual([
      'remove spec.externalTrafficPolicy',
      'remove spec.ports[80/TCP].nodePort',
      'replace spec.type',
    ]);
  });

  test('an edit that would cost the object its managedFields is refused', async () => {
    const object = await custom({ note: 'x'.repeat(1_500_000) });
    const grow = (draft) => (draft.spec.settings = { more: 'y'.repeat(70_000) });
    await expect(edit(object, grow)).rejects.toMatchObject({ code: 'too-large' });
    expect((await live(object)).metadata.resourceVersion).toBe(object.metadata.resourceVersion);
  });
});

describe('what another tool left', () => {
  test('a Deployment that is annotated rises in generation, and restarts nothing', async () => {
    const object = await app();
    const result = await edit(
      object,
      (draft) => (draft.metadata.annotations = { ...draft.metadata.annotations, note: 'x' }),
    );
    expect([result.method, result.restart]).toEqual(['apply', undefined]);
    expect((await live(object)).metadata.generation).toBe(object.metadata.generation + 1);
  });

  test('an entry for an API version that the CRD dropped does not stop an edit', async () => {
    const crd = widgetCrd('dropped.test', ['v2', 'v1']);
    await installCrd(crd);
    const old = widget('dropped.test/v1', namespace, { note: 'a', size: 1 });
    await apply('git', old);
    await installCrd(widgetCrd('dropped.test', ['v2']));
    const object = { ...old, apiVersion: 'dropped.test/v2' };
    await expect
      .poll(() => kubectl(['get', '--raw', '/apis/dropped.test/v1']).catch(() => 'gone'))
      .toBe('gone');

    expect(summary(await edit(object, (draft) => (draft.spec.note = 'b')))).toEqual([
      'replace spec.note from git',
    ]);
    expect((await live(object)).spec).toMatchObject({ note: 'b', size: 1 });
  });

  test('more changes than a JSON Patch may have operations', async () => {
    const keys = Array.from({ length: 10_001 }, (_, index) => [`k${index}`, 'x']);
    const map = await apply('git', configMap(namespace, { keep: 'x', ...Object.fromEntries(keys) }));
    expect((await edit(map, (draft) => (draft.data = { keep: 'x' }))).changes).toHaveLength(10_001);
    expect((await live(map)).data).toEqual({ keep: 'x' });
  });
});
