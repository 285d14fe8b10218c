import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { access, apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { BACKLOG, followObject } from './follow-object.ts';
import { readObject } from './read.ts';

const WATCH = { path: /watch=true/ };
const LIST = { path: /configmaps\?.*limit=/ };

async function newSubject() {
  const metadata = { namespace: await newNamespace(), name: 'subject' };
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata };
  let count = 0;
  /** Gives the resourceVersions of the writes. */
  async function change(times = 1, data = {}) {
    const versions = [];
    while (versions.length < times) {
      const written = await apply('test', { ...object, data: { count: String(++count), ...data } });
      versions.push(written.metadata.resourceVersion);
    }
    return versions;
  }
  const remove = () => kubectl(['delete', 'configmap', 'subject', '-n', metadata.namespace]);
  return { ref: refOf(object), change, remove };
}

async function newProxy() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

function follow(as, ref) {
  const reader = { views: [], status: undefined, acknowledges: true };
  const subscription = followObject(as, ref, ({ versions, status }) => {
    reader.views.push(...versions);
    reader.status = status;
    if (reader.acknowledges) subscription.acknowledge();
  });
  onTestFinished(() => subscription.close());
  return Object.assign(reader, {
    is: (state) => expect.poll(() => reader.status?.state).toBe(state),
    saw: (versions) =>
      expect.poll(() => reader.views.map((view) => view && view.resourceVersion)).toEqual(versions),
    catchUp() {
      reader.acknowledges = true;
      subscription.acknowledge();
    },
  });
}

test('sends every version in order, through a deletion and a re-creation, from one watch', async () => {
  const [{ ref, change, remove }, proxy] = await Promise.all([newSubject(), newProxy()]);
  const readers = [follow(proxy.client, ref), follow(proxy.client, ref)];
  await readers[0].is('live');
  const before = await change(30);
  await remove();
  const after = await change(30);
  for (const reader of readers) await reader.saw([null, ...before, null, ...after]);
  expect(proxy.countOpen(WATCH)).toBe(1);
  await follow(proxy.client, ref).saw(after.slice(-1));
});

test('a listed version and a watched one are each what a read gives', async () => {
  const { ref, change } = await newSubject();
  await change();
  const { views } = follow(client, ref);
  const listed = await readObject(client, ref);
  await expect.poll(() => views).toEqual([listed]);
  await change();
  const watched = await readObject(client, ref);
  await expect.poll(() => views).toEqual([listed, watched]);
});

test.each([
  { apiVersion: 'v1', kind: 'Node', name: 'simulated-general-1', namespace: 'ignored' },
  { apiVersion: 'v1', kind: 'Service', name: 'kubernetes', namespace: 'default' },
  {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    name: 'kustomizations.kustomize.toolkit.fluxcd.io',
  },
])('a listed $kind is what a read gives', async (ref) => {
  const { views } = follow(client, ref);
  await expect.poll(async () => isDeepStrictEqual(views.at(-1), await readObject(client, ref))).toBe(true);
});

test('misses no version across a cut watch', async () => {
  const [{ ref, change, remove }, proxy] = await Promise.all([newSubject(), newProxy()]);
  const first = await change();
  const reader = follow(proxy.client, ref);
  await reader.is('live');
  const restore = proxy.inject({}, 'cut');
  proxy.cutOpen();
  await reader.is('stale');
  const before = await change(5);
  await remove();
  const after = await change(5);
  restore();
  await reader.saw([...first, ...before, null, ...after]);
  await reader.is('live');
  expect(proxy.seen(LIST)).toHaveLength(1);
});

test('after a 410 it goes on from the present, and tells of a replacement in the gap', async () => {
  const [{ ref, change, remove }, proxy] = await Promise.all([newSubject(), newProxy()]);
  const first = await change();
  const reader = follow(proxy.client, ref);
  await reader.is('live');
  proxy.silenceOpen(WATCH);
  await remove();
  const after = await change(2);
  proxy.failOpenWatches(410);
  await reader.saw([...first, null, after[1]]);
  await reader.is('live');
});

test.each([
  ['small', {}, BACKLOG.versions + 5, BACKLOG.versions],
  ['1 MB', { filler: 'x'.repeat(1_000_000) }, 5, 1],
])('a reader that stalls on a %s object gets only the newest versions', async (_, data, changes, kept) => {
  const { ref, change } = await newSubject();
  const first = await change();
  const quick = follow(client, ref);
  await quick.is('live');
  const stalled = Object.assign(follow(client, ref), { acknowledges: false });
  await stalled.saw(first);
  const versions = await change(changes, data);
  await expect.poll(() => quick.views.at(-1).resourceVersion).toBe(versions.at(-1));
  await stalled.saw(first);
  stalled.catchUp();
  await stalled.saw([...first, ...versions.slice(-kept)]);
});

test.each([
  [['get'], { state: 'failed', error: { code: 'forbidden' } }, 0],
  [['get', 'list'], { state: 'live', polled: true }, 1],
])('tells a user who may only %j that there is no watch', async (verbs, status, versions) => {
  const { ref, change } = await newSubject();
  await change();
  const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs }], ref.namespace);
  const reader = follow(user.client, ref);
  await expect.poll(() => reader.status).toMatchObject(status);
  expect(reader.views).toHaveLength(versions);
});
