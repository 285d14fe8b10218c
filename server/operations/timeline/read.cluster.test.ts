import { encode } from 'js-base64';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringifyJson } from '#core/json/text.ts';
import { refOf } from '#core/object/identity.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { changeObject } from '#server/operations/edit/change.ts';
import { readRevisions } from '#server/operations/objects/revisions.ts';
import { memoryRecord } from '#server/record/memory.ts';
import { runCli } from '#test/cli.ts';
import { apply, client as admin, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { installChart } from '#test/helm.ts';
import { configMap, deployment, secret } from '#test/objects.ts';
import { entriesOf } from '#test/timeline-steps.ts';
import { readNamespaceTimeline, readTimeline } from './read.ts';
import { recorderOf } from './recorder.ts';

const namespace = await newNamespace();
const IMAGE = '/spec/template/spec/containers/0/image';

/** One that has recorded nothing. */
function newClient(settings?) {
  const client = openContexts({ kubeconfig, settings }).client();
  Object.defineProperty(client, 'record', { value: memoryRecord() });
  onTestFinished(() => recorderOf(client).stop());
  return client;
}

/** It makes revisions, and no Pods. */
const workload = (home = namespace, kind = 'Deployment') => {
  const { spec, ...rest } = deployment(home);
  return { ...rest, kind, spec: { selector: spec.selector, template: spec.template, replicas: 0 } };
};

function at(object, tag) {
  const copy = structuredClone(object);
  copy.spec.template.spec.containers[0].image = `shop/api:${tag}`;
  return copy;
}

const reaches = (object, revision) =>
  vi.waitFor(
    async () =>
      expect((await readRevisions(admin, refOf(object))).revisions[0]).toMatchObject({
        revision,
        current: true,
      }),
    { timeout: 45_000, interval: 100 },
  );

async function rollOut(object, tags, first = 1) {
  for (const [index, tag] of tags.entries()) {
    await apply('ci', at(object, tag), { force: true });
    await reaches(object, first + index);
  }
}

const writes = ({ entries }) => entries.filter(({ event }) => event !== 'note');
const told = (timeline) =>
  writes(timeline).map(
    ({ event, changes }) => changes.map(({ before, after }) => `${before} → ${after}`).join() || event,
  );

test('with no recording, ReplicaSets tell each rollout, a rollback too, and all that time is a gap', async () => {
  const app = workload();
  await rollOut(app, [1, 2, 3, 1]);
  const timeline = await readTimeline(newClient(), refOf(app));

  expect(told(timeline)).toEqual([
    'shop/api:3 → shop/api:1',
    'shop/api:2 → shop/api:3',
    'shop/api:1 → shop/api:2',
    'created',
  ]);
  expect(writes(timeline).map(({ revision, rollback }) => [revision, rollback])).toEqual([
    [4, undefined],
    [3, 3],
    [2, 2],
    [1, undefined],
  ]);
  expect(writes(timeline)[0]).toMatchObject({
    note: 'Back to the template of revision 1.',
    changes: [{ pointer: IMAGE }],
  });
  expect(writes(timeline)[2].manager).toBeUndefined();
  expect(timeline).toMatchObject({ gaps: [{ to: expect.any(String) }], recording: true, unread: [] });
});

test('ControllerRevisions do the same for a StatefulSet, and the command prints them', async () => {
  const app = workload(namespace, 'StatefulSet');
  await rollOut(app, [1, 2]);
  const command = ['timeline', `sts/${app.metadata.name}`, '-n', namespace];

  const { status, stdout } = await runCli(command);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^-- Not recorded before .*Z {2}ci · revision 2\n {4}containers\[api\]\.image: shop\/api:1 → shop\/api:2\n/s,
  );
  expect(told(JSON.parse((await runCli([...command, '-o', 'json'])).stdout))).toEqual([
    'shop/api:1 → shop/api:2',
    'created',
  ]);
});

test('a recorded write that is also a rollout and an Event is one entry, and outlives the object', async () => {
  const [app, client] = [workload(), newClient()];
  await rollOut(app, [1]);
  await readTimeline(client, refOf(app));
  await rollOut(app, [2, 1, 2], 2);
  await changeObject(client, refOf(app), { change: { merge: at(app, 3) }, take: 'all' });
  await reaches(app, 5);

  await vi.waitFor(async () => {
    const timeline = await readTimeline(client, refOf(app));
    expect(writes(timeline).map(({ origin, manager, revision }) => [origin, manager, revision])).toEqual([
      ['recorded', 'kadastre-edit', 5],
      ['recorded', 'ci', 4],
      ['recorded', 'ci', 3],
      ['recorded', 'ci', 2],
      ['rollout', undefined, 1],
    ]);
    expect(writes(timeline)[0].user).toBe('sandbox-admin');
    expect(timeline.entries.filter(({ user }) => user)).toHaveLength(1);
  }, 45_000);

  await kubectl(['delete', 'deploy', app.metadata.name, '-n', namespace]);
  await vi.waitFor(
    async () => expect(told(await readTimeline(client, refOf(app)))[0]).toBe('deleted'),
    45_000,
  );
  await expect(readTimeline(client, { ...refOf(app), name: 'never' })).rejects.toMatchObject({
    code: 'not-found',
  });
});

test("Helm's revisions tell what each changed in an object, and give away no Secret", async () => {
  const home = await newNamespace();
  const [app, settings, login] = [workload(home), configMap(home, {}), secret(home, {})];
  const chart = (tag, password, colour) => [
    at(app, tag),
    { ...settings, data: { colour, key: `{{ .Values.key }}`, url: `db://app:${password}@db` } },
    { ...login, stringData: { password } },
  ];
  const { upgrade } = await installChart(kubeconfig, home, chart(1, 'first-password', 'red'));
  await reaches(app, 1);
  await upgrade(['--set', 'key=first-key'], chart(1, 'second-password', 'blue'));
  await upgrade(['--set', 'key=second-key'], chart(2, 'second-password', 'blue'));
  await reaches(app, 2);
  const client = newClient();
  const [ofApp, ofSettings, ofLogin] = await Promise.all(
    [app, settings, login].map((each) => readTimeline(client, refOf(each))),
  );

  expect(writes(ofApp)).toMatchObject([
    {
      origin: 'rollout',
      manager: 'helm',
      revision: 2,
      note: 'Revision 3 of the Helm release shop. Chart shop 1.0.0.',
    },
    { event: 'created', manager: 'helm' },
  ]);
  expect(writes(ofSettings)).toMatchObject([
    { revision: 3, changes: [{ pointer: '/data/key', withheld: 'secret' }] },
    {
      origin: 'release',
      revision: 2,
      changes: [
        { before: 'red', after: 'blue' },
        { pointer: '/data/key', withheld: 'secret' },
        { pointer: '/data/url', withheld: 'secret' },
      ],
    },
    {
      event: 'created',
      release: { revision: 1, since: expect.arrayContaining([expect.objectContaining({ before: 'red' })]) },
    },
  ]);
  expect(writes(ofLogin)[0].changes).toMatchObject([{ pointer: '/data/password', withheld: 'secret' }]);
  const all = await readNamespaceTimeline(client, { namespace: home });
  expect(told(all)).toEqual(expect.arrayContaining([...told(ofApp), ...told(ofSettings)]));
  const text = stringifyJson([ofApp, ofSettings, ofLogin, all]);
  for (const value of ['first-password', 'second-password', 'first-key'].flatMap((each) => [
    each,
    encode(each),
  ]))
    expect(text).not.toContain(value);

  const { client: limited } = await userWith(
    [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get'] }],
    home,
  );
  onTestFinished(() => recorderOf(limited).stop());
  const { unread, entries, recording } = await readTimeline(limited, refOf(app));
  expect({ entries, recording }).toEqual({ entries: [], recording: false });
  expect(
    unread
      .filter(({ forbidden }) => forbidden)
      .map(({ what }) => what)
      .toSorted(),
  ).toEqual(['Event', 'ReplicaSet', 'the revisions of Helm release shop']);
});

test("Git's log tells the commits that changed the object, and Flux's status who applied them", async () => {
  const home = await newNamespace();
  const [app, other] = [workload(home), configMap(home, { a: '1' })];
  const file = (...objects) => ({
    'apps/all.yaml': objects.map((each) => stringifyJson(each, 2)).join('\n---\n'),
  });
  const git = await deployFromRepository(admin, home, file(app, other));
  onTestFinished(git.stop);
  await reaches(app, 1);
  const release = await git.commit(file(at(app, 2), other), 'Release 2');
  await reaches(app, 2);
  await git.commit(file(at(app, 2), { ...other, data: { a: '2' } }), 'Change another object');
  const labelled = { ...at(app, 2), metadata: { ...app.metadata, labels: { tier: 'web' } } };
  await git.commit(file(labelled, other), 'Add a label');
  await git.commit(file(at(labelled, 3), other), 'Release 3');
  await reaches(app, 3);

  const unconnected = await readTimeline(newClient(), refOf(app));
  expect(unconnected.entries.filter(({ commit }) => commit?.subject)).toEqual([]);
  expect(unconnected.unread).toMatchObject([
    { what: "Git's log", message: expect.stringContaining('Connect') },
  ]);

  const client = newClient(git.repository.settings);
  const timeline = await vi.waitFor(async () => {
    const read = await readTimeline(client, refOf(app));
    expect(read.pending).toBeUndefined();
    return read;
  }, 45_000);
  const by = (subject) => timeline.entries.filter(({ commit }) => commit?.subject === subject);
  expect(by('Release 2')).toMatchObject([
    {
      origin: 'rollout',
      revision: 2,
      manager: 'kustomize-controller',
      user: 'Test Author',
      commit: { id: release },
    },
  ]);
  expect(by('Release 3')).toMatchObject([{ revision: 3 }]);
  expect(by('Add a label')).toMatchObject([
    { origin: 'git', changes: [{ pointer: '/metadata/labels/tier', after: 'web' }] },
  ]);
  expect(by('Change another object')).toEqual([]);
  const own = await readTimeline(client, git.ref);
  const runs = own.entries.filter(({ origin }) => origin === 'reconciler');
  expect(runs).toHaveLength(5);
  expect(runs.map(({ commit }) => commit?.id)).toContain(release);
}, 60_000);

test("a namespace's timeline is filtered and comes in pages, which hold each entry once", async () => {
  const [home, client] = [await newNamespace(), newClient()];
  const app = workload(home);
  await rollOut(app, [1, 2]);
  const steps = Array.from({ length: 700 }, (_, index) => `${index % 2 ? 'ci' : 'night'}=${index + 1}`);
  const recorded = entriesOf(`0 ${steps.join(' ')}`).toReversed();
  client.record.append(
    recorded.map((entry, index) => ({
      ...entry,
      time: new Date(Date.now() - 60_000 + index).toISOString(),
      object: { ...entry.object, kind: 'StatefulSet', namespace: home },
    })),
  );
  const read = (query) => readNamespaceTimeline(client, { namespace: home, ...query });

  const first = await read({ limit: 500 });
  const second = await read({ limit: 500, before: first.entries.at(-1).id });
  expect([first.more, second.more]).toEqual([true, false]);
  const ids = [...writes(first), ...writes(second)].map(({ id }) => id);
  expect([ids.length, new Set(ids).size]).toEqual([702, 702]);
  expect(writes(await read({})).map(({ id }) => id)).toEqual(ids);
  expect(told(await read({ field: 'IMAGE' }))).toEqual(['shop/api:1 → shop/api:2']);
  expect(told(await read({ kind: 'Deployment' }))).toHaveLength(2);
  expect((await read({ manager: 'night' })).entries).toHaveLength(350);
  await expect(read({ before: 'gone' })).rejects.toMatchObject({ code: 'stale' });
});

test("an object's pages add up to its whole timeline, and the first leaves most of the record unread", async () => {
  const client = newClient();
  const app = await apply('ci', workload(await newNamespace()));
  const scaler = { manager: 'kube-controller-manager', operation: 'Update', subresource: 'scale' };
  const steps = Array.from({ length: 600 }, (_, index) => `ci=${index + 1}`);
  client.record.append(
    entriesOf(`0 ${steps.join(' ')}`)
      .toReversed()
      .map((entry, index) => ({
        ...entry,
        // A fold that is longer than the first reading of the record.
        ...(index >= 520 && index < 590 && { manager: scaler.manager, writer: scaler }),
        time: new Date(Date.now() - (700 - index) * 60_000).toISOString(),
        object: refOf(app),
        uid: app.metadata.uid,
      })),
  );
  await reaches(app, 1);
  const recorded = ({ entries }) => entries.filter(({ origin }) => origin === 'recorded');
  const whole = recorded(await readTimeline(client, refOf(app)));
  expect(whole.flatMap(({ folded }) => folded ?? [])).toEqual([70]);

  const reads = vi.spyOn(client.record, 'read');
  const first = await readTimeline(client, refOf(app), { limit: 20 });
  expect(Math.max(...reads.mock.calls.map(([, { limit }]) => limit))).toBeLessThan(200);
  const rest = await readTimeline(client, refOf(app), { limit: 600, before: first.entries.at(-1).id });
  expect([first.entries.length, first.more, rest.more]).toEqual([20, true, false]);
  expect([...recorded(first), ...recorded(rest)]).toEqual(whole);
});

test.each([
  ['the manifest sets the replicas', { replicas: 1 }, 'kube-controller-manager'],
  ['nobody owns the replicas', {}, undefined],
])("an autoscaler's writes fold into one entry where %s", async (_, spec, manager) => {
  const client = newClient();
  const app = await apply('ci', deployment(await newNamespace(), undefined, spec));
  await readTimeline(client, refOf(app));
  const { namespace: home, name } = app.metadata;
  const scale = ['patch', `deploy/${name}`, '-n', home, '--subresource=scale', '--type=merge'];
  for (const replicas of [4, 5, 7])
    await kubectl([
      ...scale,
      '--field-manager=kube-controller-manager',
      '-p',
      `{"spec":{"replicas":${replicas}}}`,
    ]);
  const read = async () => writes(await readTimeline(client, refOf(app)))[0];
  await expect.poll(read).toMatchObject({ folded: 3, changes: [{ before: 1, through: [4, 5], after: 7 }] });
  expect((await read()).manager).toBe(manager);
});
