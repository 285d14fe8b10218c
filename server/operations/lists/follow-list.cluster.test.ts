import { expect, onTestFinished, test } from 'vitest';
import { PACE, Reflector } from '#server/cluster/resources/reflector.ts';
import { access, apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { TableSink } from './follow-list.ts';

const WATCH = { path: /watch=true/ };
const LIST = { path: /configmaps\?.*limit=/ };

const put = (namespace, name, labels = {}, data = {}) =>
  apply('test', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name, labels: { test: 'yes', ...labels } },
    data,
  });
const remove = (namespace, name) =>
  client.request({ method: 'DELETE', path: ['api', 'v1', 'namespaces', namespace, 'configmaps', name] });

async function namespaceWith(...names) {
  const namespace = await newNamespace();
  await Promise.all(names.map((name) => put(namespace, name)));
  return namespace;
}

async function newProxy() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

function reflect(as, query, pace = {}) {
  const full = { context: as.context, apiVersion: 'v1', kind: 'ConfigMap', labelSelector: 'test', ...query };
  const sink = new TableSink(as, full);
  const { store } = sink;
  const stopper = new AbortController();
  const reflector = new Reflector(as, full, sink, stopper.signal, { ...PACE, ...pace });
  const summary = () =>
    `${store.status.state}: ${[...store.rows.values()]
      .map((row) => row.name)
      .toSorted()
      .join(' ')}`.trim();
  const history = [];
  store.observers.add({ rowChanged: () => {}, columnsOrStatusChanged: () => history.push(summary()) });
  const finished = reflector.run();
  onTestFinished(() => {
    stopper.abort();
    return finished;
  });
  return { store, history, reaches: (expected) => expect.poll(summary).toBe(expected) };
}

test('follows additions, changes, deletions and objects that leave the selector', async () => {
  const namespace = await namespaceWith('a', 'b', 'c');
  const { store, reaches } = reflect(client, { namespace, labelSelector: 'test=yes' });
  await reaches('live: a b c');
  await put(namespace, 'a', {}, { one: '1', two: '2' });
  await remove(namespace, 'b');
  await put(namespace, 'c', { test: 'no' });
  await put(namespace, 'd');
  await reaches('live: a d');
  expect(store.columns.map(({ name }) => name)).toEqual(['Name', 'Data', 'Age']);
  expect([...store.rows.values()][0].cells.slice(0, 2)).toEqual(['a', 2]);
});

test('holds no value of a Secret, although client-side apply copies them into an annotation', async () => {
  const namespace = await newNamespace();
  const secret = (name) =>
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name },
      stringData: { key: 'hunter2' },
    });
  await kubectl(['apply', '-f', '-'], secret('listed'));
  const { store, reaches } = reflect(client, { namespace, kind: 'Secret', labelSelector: undefined });
  await reaches('live: listed');
  await kubectl(['apply', '-f', '-'], secret('watched'));
  await reaches('live: listed watched');
  expect(JSON.stringify([...store.rows.values()])).not.toMatch(/hunter2|aHVudGVyMg|fieldsV1/);
});

test('reads a small page and then large ones, and starts over when the continue token expires', async () => {
  const [namespace, proxy] = await Promise.all([namespaceWith('a', 'b', 'c', 'd'), newProxy()]);
  proxy.inject({ path: /continue=/ }, { status: 410 }, 1);
  await reflect(proxy.client, { namespace }, { firstPage: 1, page: 2 }).reaches('live: a b c d');
  expect(proxy.seen(LIST).map((url) => /limit=(\d+)/.exec(url)[1])).toEqual(['1', '2', '1', '2', '2']);
});

test('a 410 inside the stream keeps the rows as stale, then drops what was deleted in the gap', async () => {
  const [namespace, proxy] = await Promise.all([namespaceWith('a', 'b'), newProxy()]);
  const { history, reaches } = reflect(proxy.client, { namespace });
  await reaches('live: a b');
  proxy.silenceOpen(WATCH);
  await remove(namespace, 'a');
  await put(namespace, 'c');
  proxy.failOpenWatches(410);
  await reaches('live: b c');
  expect(history.slice(-3)).toEqual(['live: a b', 'stale: a b', 'live: b c']);
});

test('notices a watch that stays open and silent', async () => {
  const [namespace, proxy] = await Promise.all([namespaceWith('a', 'b'), newProxy()]);
  const { store, reaches } = reflect(proxy.client, { namespace }, { watchSeconds: 1 });
  await reaches('live: a b');
  const restore = proxy.inject(LIST, { status: 503 });
  await expect.poll(() => (proxy.silenceOpen(WATCH), store.status.state)).toBe('stale');
  await remove(namespace, 'a');
  await reaches('stale: a b');
  restore();
  await reaches('live: b');
});

test('carries on from its bookmark when the server ends a watch', async () => {
  const [namespace, proxy] = await Promise.all([namespaceWith('a'), newProxy()]);
  const { reaches } = reflect(proxy.client, { namespace, labelSelector: 'test=yes' }, { watchSeconds: 4 });
  await reaches('live: a');
  const unseen = await put(namespace, 'unseen', { test: 'no' });
  const resumedAt = () => Number(/resourceVersion=(\d+)/.exec(proxy.seen(WATCH).at(-1))[1]);
  await expect.poll(resumedAt).toBeGreaterThanOrEqual(Number(unseen.metadata.resourceVersion));
  await put(namespace, 'b');
  await reaches('live: a b');
  expect(proxy.seen(LIST)).toHaveLength(1);
});

test('recovers from a cut connection', async () => {
  const [namespace, proxy] = await Promise.all([namespaceWith('a'), newProxy()]);
  const { store, reaches } = reflect(proxy.client, { namespace });
  await reaches('live: a');
  const restore = proxy.inject({}, 'cut');
  proxy.cutOpen();
  await reaches('stale: a');
  expect(store.status.error.code).toBe('unavailable');
  await put(namespace, 'b');
  restore();
  await reaches('live: a b');
});

test('a forbidden list fails, and is never live and empty', async () => {
  const namespace = await namespaceWith('a');
  const { store, history, reaches } = reflect((await userWith([], namespace)).client, { namespace });
  await reaches('failed:');
  expect(store.status.error).toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining('cannot list'),
  });
  expect(history).toEqual(['failed:']);
});

test('polls for a user who may list but not watch', async () => {
  const namespace = await namespaceWith('a');
  const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs: ['list'] }], namespace);
  const { store, reaches } = reflect(user.client, { namespace }, { pollMs: 50 });
  await reaches('live: a');
  await put(namespace, 'b');
  await reaches('live: a b');
  expect(store.status.polled).toBe(true);
});

test('polls a kind that has no watch and no uids', async () => {
  const { store } = reflect(client, { kind: 'ComponentStatus', labelSelector: undefined });
  await expect.poll(() => store.status).toEqual({ state: 'live', polled: true });
  expect(store.rows.size).toBeGreaterThan(1);
});

test.each([
  [{ labelSelector: 'a in (' }, 'invalid', /unable to parse/],
  [{ kind: 'Binding' }, 'invalid', /does not list Binding/],
  [{ kind: 'Nothing' }, 'not-found', /Nothing/],
])('explains why %j cannot be listed', async (query, code, message) => {
  const { store, reaches } = reflect(client, query);
  await reaches('failed:');
  expect(store.status.error).toMatchObject({ code, message: expect.stringMatching(message) });
});
