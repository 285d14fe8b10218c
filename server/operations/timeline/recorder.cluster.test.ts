import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { describePath } from '#core/fields/path.ts';
import { refOf } from '#core/object/identity.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { objectPath } from '#server/cluster/resources/objects.ts';
import { recordsFolder } from '#server/folders.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { runCli, startCli } from '#test/cli.ts';
import {
  access,
  apply,
  client,
  kubeconfig,
  kubectl,
  newNamespace,
  userWith,
  webhooks,
} from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { LIMITS } from './recorder-limits.ts';
import { recorderOf } from './recorder.ts';

const WATCH = { path: /watch=true/ };

async function recording(as = openContexts({ kubeconfig }).client(), limits = {}) {
  const recorder = recorderOf(as);
  onTestFinished(() => recorder.stop());
  await recorder.start({ ...LIMITS, ...limits });
  const entries = async (scope?) => (await as.record.read(scope, { limit: 1000 })).entries.toReversed();
  const lines = async (scope?) => (await entries(scope)).map(lineOf);
  return { as, recorder, entries, lines, shows: (scope?) => expect.poll(() => lines(scope)) };
}

const lineOf = ({ event, manager = '?', changes }) =>
  [
    `${event} by ${manager}`,
    ...changes.map(({ path, op, before = '', after = '', withheld }) =>
      withheld ? `${describePath(path)} ${op} (${withheld})` : `${describePath(path)} ${before}>${after}`,
    ),
  ].join(', ');

async function patch(object, manager, body) {
  const path = await objectPath(client, refOf(object));
  const contentType = 'application/merge-patch+json';
  await client.request({ method: 'PATCH', path, query: { fieldManager: manager }, contentType, body });
}

async function throughProxy() {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  return proxy;
}

async function newFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'kadastre-record-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test('an edit is recorded without being asked for, and a dry run starts nothing', async () => {
  const ref = refOf(await apply('flux', configMap(await newNamespace(), { mode: 'safe' })));
  const { as, recorder, shows } = await recording();
  const change = { merge: { data: { extra: 'on' } } };
  await changeObject(as, ref, { change, dryRun: true });
  expect(recorder.coverage.isRecording({ object: ref })).toBe(false);
  await changeObject(as, ref, { change });
  await shows().toEqual(['changed by kadastre-edit, data.extra >on']);
  expect(await recorder.coverage.gaps({ object: ref })).toEqual([{ to: expect.any(String) }]);
});

test("a webhook's rewrite is not put down to the field's owner, nor is a deletion", async () => {
  const namespace = await newNamespace();
  const map = await apply('owner', configMap(namespace, { stamp: '0', spare: 'x' }));
  let stamp = 0;
  await webhooks.mutating({ namespace, resources: ['configmaps'] }, ({ object }) =>
    object.data?.stamp ? { patch: [{ op: 'replace', path: '/data/stamp', value: `${++stamp}` }] } : undefined,
  );
  const { recorder, shows } = await recording();
  await recorder.follow(refOf(map));
  await patch(map, 'deleter', { data: { spare: null } });
  await patch(map, 'adder', { data: { extra: 'y' } });
  await sleep(2100);
  await patch(map, 'idler', {});
  await shows().toEqual([
    'changed by ?, data.spare x>, data.stamp 0>1',
    'changed by adder, data.extra >y, data.stamp 1>2',
    'changed by ?, data.stamp 2>3',
  ]);
});

test('an applier that drops a field is named, and a change of owners alone is no entry', async () => {
  const map = configMap(await newNamespace(), { kept: '1', dropped: '2' });
  await apply('flux', map);
  const { recorder, shows } = await recording();
  await recorder.follow(refOf(map));
  await apply('sharer', { ...map, data: { kept: '1' } });
  await sleep(1000);
  await apply('flux', { ...map, data: { kept: '1' } });
  await shows().toEqual(['changed by flux, data.dropped 2>']);
});

test('after a gap, an applier that only agreed is not named', async () => {
  const map = configMap(await newNamespace(), { mode: 'a', size: 's' });
  await apply('flux', map);
  const proxy = await throughProxy();
  const { recorder, entries, shows } = await recording(proxy.client);
  await recorder.follow(refOf(map));
  await patch(map, 'cyd', { data: { seen: '1' } });
  await shows().toHaveLength(1);
  proxy.silenceOpen(WATCH);
  await apply('ann', { ...map, data: { mode: 'b' } }, { force: true });
  await apply('flux', { ...map, data: { mode: 'b', size: 's' } });
  await apply('ann', { ...map, data: {} });
  await patch(map, 'bob', { data: { size: 'm' } });
  proxy.failOpenWatches(410);
  await shows().toEqual([
    'changed by cyd, data.seen >1',
    'changed by ?, data.mode a>b',
    'changed by bob, data.size s>m',
  ]);
  expect((await entries())[1]).toMatchObject({
    from: expect.any(String),
    note: expect.stringContaining('Now held by flux'),
  });
  await expect.poll(() => recorder.coverage.gaps({ object: refOf(map) })).toHaveLength(2);
});

test('a pause and its resume are entries, without the raw record', async () => {
  const ref = refOf(
    await apply('flux', deployment(await newNamespace(), undefined, { paused: false, replicas: 0 })),
  );
  const { as, entries, shows } = await recording();
  await pauseObject(as, ref, { switch: 'deployment', reason: 'incident', confirm: true });
  await resumeReviewed(as, ref, {});
  await shows().toEqual([
    'paused by kadastre-pause, spec.paused >true',
    expect.stringMatching(/^resumed by .*, spec.paused true>$/),
  ]);
  expect((await entries())[0]).toMatchObject({ reason: 'incident', user: expect.any(String) });
});

test('no value of a Secret reaches the disk, and a write while Kadastre is away is not passed over', async () => {
  const records = await newFolder();
  const namespace = await newNamespace();
  const object = secret(namespace, {});
  const set = (value) =>
    kubectl(
      ['apply', '-f', '-'],
      JSON.stringify({
        ...object,
        metadata: { ...object.metadata, labels: { sum: `hash-${value}` } },
        stringData: { password: `marker-${value}` },
      }),
    );
  await set(1);
  const first = await recording(openContexts({ kubeconfig, records }).client());
  await first.recorder.follow(refOf(object));
  await set(2);
  const change =
    'changed by kubectl-client-side-apply, metadata.labels.sum replace (secret), data.password replace (secret)';
  await first.shows().toEqual([change]);
  await first.recorder.stop();

  await set(3);
  const second = await recording(openContexts({ kubeconfig, records }).client());
  await second.shows().toEqual([change, 'note by ?']);
  await set(4);
  await second.shows().toEqual([change, 'note by ?', change]);
  await second.recorder.stop();

  const files = (await readdir(records, { recursive: true, withFileTypes: true })).filter((each) =>
    each.isFile(),
  );
  const stored = (
    await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), 'utf8')))
  ).join();
  expect(stored).toContain('password');
  expect(stored).not.toMatch(new RegExp(`marker|hash-|${btoa('marker')}`));
});

test('a namespace: what people change is recorded, and what the cluster does by itself is not', async () => {
  const namespace = await newNamespace();
  const { recorder, lines, entries } = await recording();
  await Promise.all([recorder.followNamespace(namespace, true), recorder.followNamespace(namespace, true)]);
  expect(recorder.coverage.isRecording({ namespace })).toBe(true);
  const app = await apply('flux', deployment(namespace, undefined, { paused: false }));
  await apply('leader', {
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    metadata: { namespace, name: 'lock' },
  });
  await kubectl(['-n', namespace, 'rollout', 'status', 'deployment', app.metadata.name]);
  await kubectl(['-n', namespace, 'label', 'pods', '--all', 'debug=yes']);
  await kubectl(['-n', namespace, 'delete', 'deployment', app.metadata.name]);

  const ofWorkloads = async () =>
    (await entries())
      .filter(({ object }) => object.name !== 'kube-root-ca.crt')
      .map(lineOf)
      .toSorted();
  await expect
    .poll(ofWorkloads)
    .toEqual(['changed by kubectl-label, metadata.labels.debug >yes', 'created by flux', 'deleted by ?']);

  await recorder.followNamespace(namespace, false);
  const map = await apply('flux', configMap(namespace, { a: '1' }));
  await recorder.followNamespace(namespace, true);
  await patch(map, 'bob', { data: { a: 'x'.repeat(100_000) } });
  await expect.poll(() => lines({ object: refOf(map) })).toEqual(['changed by bob, data.a replace (size)']);
  expect(await recorder.coverage.gaps({ namespace })).toHaveLength(2);
});

test('many objects of a kind share a watch, and the least recently used give way', async () => {
  const namespace = await newNamespace();
  const proxy = await throughProxy();
  const { recorder, shows } = await recording(proxy.client, { objects: 6 });
  const maps = await Promise.all(
    Array.from({ length: 7 }, () => apply('flux', configMap(namespace, { a: '0' }))),
  );
  for (let index = 0; index < maps.length; index++) {
    await recorder.follow(refOf(maps[index]));
    await patch(maps[index], 'ann', { data: { [`b${index}`]: '1' } });
    await shows().toHaveLength(index + 1);
  }
  await shows().toEqual(maps.map((_, index) => `changed by ann, data.b${index} >1`));
  await expect.poll(() => proxy.countOpen(WATCH)).toBe(1);
  expect(maps.map((map) => recorder.coverage.isRecording({ object: refOf(map) }))).toEqual(
    maps.map((_, index) => index > 0),
  );
  expect(await recorder.coverage.gaps({ object: refOf(maps[1]) })).toHaveLength(1);
  await recorder.stop();
  await expect.poll(() => proxy.countOpen(WATCH)).toBe(0);
});

test('a namespace that is too large, one too many, or misspelt is refused', async () => {
  const [small, large] = [await newNamespace(), await newNamespace()];
  await apply('flux', configMap(large, { text: 'x'.repeat(200_000) }));
  const { recorder } = await recording(undefined, { size: 100_000, namespaces: 1 });
  await expect(recorder.followNamespace('no-such-namespace', true)).rejects.toMatchObject({
    code: 'not-found',
  });
  await expect(recorder.followNamespace(large, true)).rejects.toMatchObject({ code: 'too-large' });
  await recorder.followNamespace(small, true);
  await expect(recorder.followNamespace(large, true)).rejects.toThrow(`Stop one of ${small}`);
});

test('with narrow rights, what may be watched is recorded and the rest is named', async () => {
  const namespace = await newNamespace();
  const maps = await Promise.all([1, 2, 3, 4, 5].map(() => apply('flux', configMap(namespace, { a: '0' }))));
  const resourceNames = maps.map(({ metadata }) => metadata.name);
  const verbs = ['get', 'list', 'watch'];
  const rules = [
    { apiGroups: [''], resources: ['configmaps'], resourceNames, verbs },
    { apiGroups: ['apps'], resources: ['deployments'], verbs },
  ];
  const { recorder, shows } = await recording((await userWith(rules, namespace)).client);
  for (const map of maps) await recorder.follow(refOf(map));
  await recorder.followNamespace(namespace, true);
  expect(recorder.coverage.warnings({ namespace })).toEqual([expect.stringMatching(/ConfigMap.*Secret/)]);
  await patch(maps[4], 'ann', { data: { a: '1' } });
  await shows().toEqual(['changed by ann, data.a 0>1']);
  await expect(recorder.followNamespace('kube-system', true)).rejects.toMatchObject({ code: 'forbidden' });
});

test('another process knows at once that a namespace is being recorded', async () => {
  const [records, namespace] = [await newFolder(), await newNamespace()];
  const { as, recorder } = await recording(openContexts({ kubeconfig, records }).client());
  await recorder.followNamespace(namespace, true);
  await as.record.flush();
  expect(await openContexts({ kubeconfig, records }).client().record.gaps({ namespace })).toEqual([
    { from: expect.any(String), to: expect.any(String) },
    { to: expect.any(String) },
  ]);
});

test('two recorders on one folder tell each change once, and one goes on without the other', async () => {
  const records = await newFolder();
  const map = await apply('flux', configMap(await newNamespace(), { a: '0' }));
  const first = await recording(openContexts({ kubeconfig, records }).client());
  const second = await recording(openContexts({ kubeconfig, records }).client());
  await Promise.all([first, second].map(({ recorder }) => recorder.follow(refOf(map))));
  await patch(map, 'ann', { data: { a: '1' } });
  await first.shows().toHaveLength(1);
  await first.recorder.stop();
  await patch(map, 'bob', { data: { a: '2' } });
  await first.shows().toEqual(['changed by ann, data.a 0>1', 'changed by bob, data.a 1>2']);
  expect(await second.recorder.coverage.gaps({ object: refOf(map) })).toEqual([{ to: expect.any(String) }]);
});

test('a run does not vouch for versions that a run in between passed over', async () => {
  const [records, namespace] = [await newFolder(), await newNamespace()];
  const map = await apply('flux', configMap(namespace, { a: '0' }));
  const run = () => recording(openContexts({ kubeconfig, records }).client());
  const first = await run();
  await first.recorder.followNamespace(namespace, true, { remember: false });
  await first.recorder.stop();

  await patch(map, 'ann', { data: { a: 'unseen' } });
  const unseen = Date.now();
  await patch(map, 'bob', { data: { a: '2' } });
  const second = await run();
  await second.recorder.follow(refOf(map));
  await second.recorder.stop();

  const third = await run();
  await third.recorder.followNamespace(namespace, true, { remember: false });
  // A resumed watch is trusted only once it has been open for a while.
  await sleep(1600);
  expect(await third.lines()).toEqual(['changed by bob, data.a 0>2']);
  const gaps = await third.recorder.coverage.gaps({ object: refOf(map) });
  expect(gaps.filter(({ from, to }) => Date.parse(from) <= unseen && unseen <= Date.parse(to))).toHaveLength(
    1,
  );
});

test('a namespace that is recorded for this run still is after its context has changed', async () => {
  const [records, namespace] = [await newFolder(), await newNamespace()];
  const map = await apply('flux', configMap(namespace, { a: '0' }));
  const file = join(records, 'kubeconfig');
  await writeFile(file, await readFile(kubeconfig));
  const contexts = openContexts({ kubeconfig: file, records });
  const { recorder } = await recording(contexts.client());
  await recorder.followNamespace(namespace, true, { remember: false });

  await writeFile(file, await readFile((await throughProxy()).kubeconfig));
  contexts.reload();
  const successor = await recording(contexts.client());
  expect(successor.recorder).not.toBe(recorder);
  await expect.poll(() => successor.recorder.coverage.isRecording({ namespace })).toBe(true);
  await patch(map, 'ann', { data: { a: '1' } });
  await successor.shows().toEqual(['changed by ann, data.a 0>1']);
  expect(await successor.as.record.kept('namespaces')).toEqual(new Map());
});

test.each([/./, /\/apis?\b(?!.*kube-system)/])(
  'a run that starts while the cluster fails %s takes up its namespaces later',
  async (path) => {
    const [records, namespace, proxy] = [await newFolder(), await newNamespace(), await throughProxy()];
    const open = () => openContexts({ kubeconfig: proxy.kubeconfig, records }).client();
    const first = await recording(open());
    await first.recorder.followNamespace(namespace, true);
    await first.recorder.stop();

    const mend = proxy.inject({ path }, { status: 500 });
    const { recorder } = await recording(open(), { saveMs: 300 });
    mend();
    await expect.poll(() => recorder.coverage.isRecording({ namespace })).toBe(true);
  },
);

test('--record goes on after a kill, with no change lost or told twice', async () => {
  const namespace = await newNamespace();
  const map = await apply('flux', configMap(namespace, { a: '0' }));
  const env = { XDG_STATE_HOME: await newFolder() };
  async function serve() {
    const server = startCli(['--no-open', '--port', '0', '--record', namespace], { env });
    onTestFinished(() => (server.child.kill(), server.ended.then(() => {})));
    await expect.poll(() => server.output.stdout).toContain('#token=');
    return server;
  }
  const records = recordsFolder(env);
  const stored = async () => {
    const { record } = openContexts({ kubeconfig, records }).client();
    return (await record.read({ object: refOf(map) }, { limit: 10 })).entries.toReversed().map(lineOf);
  };

  const killed = await serve();
  await patch(map, 'ann', { data: { a: '1' } });
  await expect.poll(stored).toHaveLength(1);
  await sleep(1000);
  killed.child.kill('SIGKILL');
  await killed.ended;
  await patch(map, 'bob', { data: { a: '2' } });
  await serve();
  await expect.poll(stored).toEqual(['changed by ann, data.a 0>1', 'changed by bob, data.a 1>2']);

  const misspelt = await runCli(['--no-open', '--port', '0', '--record', 'no-such-namespace'], { env });
  expect(misspelt).toMatchObject({ status: 1, stderr: expect.stringContaining('no-such-namespace') });
});
