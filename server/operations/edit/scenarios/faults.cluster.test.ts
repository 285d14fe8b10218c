import { expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { Replica } from '#core/list/replica.ts';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { clusterTools } from '#test/cluster-tools.ts';
import { access, apply, newNamespace } from '#test/cluster.ts';
import { heldBy, live, open } from '#test/editing.ts';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { configMap, widget, widgetCrd } from '#test/objects.ts';
import { followList } from '#server/operations/lists/follow-list.ts';
import { readObject, readSchema } from '#server/operations/objects/read.ts';

const change = (draft) => (draft.data.a = '2');

async function setUp() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return { proxy, map: await apply('git', configMap(await newNamespace(), { a: '1' })) };
}

test.each([
  { status: 429, headers: { 'retry-after': '1' } },
  { status: 502, headers: { 'content-type': 'text/html' }, body: {} },
  { status: 504 },
])('an edit whose write is answered with $status is saved, and can be undone', async (fault) => {
  const { proxy, map } = await setUp();
  const { save } = await open(map, proxy.client);
  proxy.inject(WRITE, fault, 1);
  expect(await save(change)).toMatchObject({ warnings: [], undo: {} });
  expect([(await live(map)).data, await heldBy(map)]).toEqual([{ a: '2' }, ['data.a']]);
});

test('schemas that hang are named as unavailable, and stop no edit', async () => {
  const { proxy, map } = await setUp();
  proxy.inject({ path: /^\/openapi/ }, 'hang');
  const [schema, { save }] = await Promise.all([
    readSchema(proxy.client, refOf(map)).catch((error) => error),
    open(map, proxy.client),
  ]);
  expect(schema).toMatchObject({ code: 'unavailable' });
  await save(change);
  expect((await live(map)).data).toEqual({ a: '2' });
  expect(proxy.seen({ path: /^\/openapi/ })).toHaveLength(1);
});

test('a schema is found although the index of schemas has just gone out of date', async () => {
  const { proxy, map } = await setUp();
  const paths = { 'api/v1': { serverRelativeURL: '/openapi/v3/api/v1?hash=0123' } };
  proxy.inject({ path: /^\/openapi\/v3$/ }, { status: 200, body: { paths } });
  expect((await readSchema(proxy.client, refOf(map))).schema).toBeDefined();
});

// A new API server lacks rights and custom kinds for a moment, so this takes a lesser user and a custom kind.
test('through a restart of the API server, nothing seems deleted or forbidden, and a draft is saved', async () => {
  const plane = await startControlPlane(() => {}, { controllers: false });
  onTestFinished(() => plane.stop());
  const tools = clusterTools(plane.kubeconfig);
  const [{ client: user }] = await Promise.all([
    tools.userWith([{ apiGroups: ['restart.test'], resources: ['*'], verbs: ['*'] }], 'default'),
    tools.installCrd(widgetCrd('restart.test')),
  ]);
  const object = await tools.apply('git', widget('restart.test/v1', 'default', { size: 1 }));
  const { apiVersion, kind, namespace } = refOf(object);
  const { save } = await open(object, user);

  const replica = new Replica();
  const shown = [];
  const list = followList(user, { context: user.context, apiVersion, kind, namespace }, (update) => {
    replica.apply(update);
    shown.push(`${replica.snapshot.state} ${replica.snapshot.rows.length}`);
    queueMicrotask(() => list.acknowledge());
  });
  onTestFinished(() => list.close());
  await expect.poll(() => shown.at(-1)).toBe('live 1');
  shown.length = 0;

  const answers = new Set();
  const read = () =>
    readObject(user, refOf(object)).then(
      () => 'read',
      ({ code }) => code,
    );
  let back: Promise<void>;
  await plane.restartApiServer(async () => {
    await expect.poll(() => shown.at(-1)).toBe('stale 1');
    await expect(save((draft) => (draft.spec.size = 2))).rejects.toThrow(/refused\.$/);
    back = expect
      .poll(async () => answers.add(await read()).has('read'), { interval: 5 })
      .toBe(true)
      .then();
  });
  await back;
  expect(answers).toEqual(new Set(['unavailable', 'read']));

  await save((draft) => (draft.spec.size = 2));
  await tools.apply('git', widget(apiVersion, namespace, { size: 1 }));
  await expect.poll(() => shown.at(-1)).toBe('live 2');
  expect(shown.filter((state) => !/^(stale|live) [12]$/.test(state))).toEqual([]);
});
