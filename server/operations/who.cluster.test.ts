import { expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { readWho, WHO_REASON } from '#core/timeline/who.ts';
import { runCli } from '#test/cli.ts';
import { access, apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { changeObject } from './edit/change.ts';
import { createObject } from './objects/create.ts';
import { deleteObject } from './objects/delete.ts';
import { pauseObject } from './pause/pause.ts';
import { resumeObject } from './pause/resume.ts';
import { readTimeline } from './timeline/read.ts';

const admin = await userName(client);

async function eventsIn(namespace: string) {
  const selector = `--field-selector=reason=${WHO_REASON}`;
  return JSON.parse(await kubectl(['get', 'events', '-n', namespace, selector, '-ojson'])).items;
}
const messagesIn = async (namespace: string) => (await eventsIn(namespace)).map(({ message }) => message);

async function configMap() {
  const metadata = { namespace: await newNamespace(), name: 'settings' };
  const object = await apply('ci', { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { mode: 'old' } });
  return { ...refOf(object), ...metadata };
}
const setMode = (as, ref, mode: string, more = {}) =>
  changeObject(as, ref, { change: { merge: { data: { mode } } }, take: 'all', ...more });

test('an edit leaves one Event with the user, the reason, the paths and the version, and no value', async () => {
  const ref = await configMap();
  await setMode(client, ref, 'previewed', { dryRun: true });
  await setMode(client, ref, 'old');
  await setMode(client, ref, 'private-value', { reason: ' payments are down ' });
  await expect(setMode(client, ref, 'wordy', { reason: 'x'.repeat(501) })).rejects.toThrow('longer than 500');

  await expect
    .poll(() => messagesIn(ref.namespace))
    .toEqual([`${admin} changed data.mode: payments are down`]);
  const [event] = await eventsIn(ref.namespace);
  const { metadata } = JSON.parse(await kubectl(['get', 'cm/settings', '-n', ref.namespace, '-ojson']));
  expect(readWho(event)).toMatchObject({
    uid: metadata.uid,
    resourceVersion: metadata.resourceVersion,
    manager: 'kadastre-edit',
    user: admin,
    reason: 'payments are down',
    paths: ['/data/mode'],
  });
  expect(JSON.stringify(event)).not.toContain('private-value');
  expect(await kubectl(['describe', 'cm/settings', '-n', ref.namespace])).toContain('payments are down');
});

test('a creation, a pause, a resume and a deletion each leave one', async () => {
  const namespace = await newNamespace();
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'job', image: 'job' }] } };
  const spec = { schedule: '@yearly', jobTemplate: { spec: { template } } };
  const yaml = JSON.stringify({
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name: 'nightly' },
    spec,
  });
  const { ref } = await createObject(client, { yaml, namespace });
  await pauseObject(client, ref, { reason: 'it floods the queue' });
  await pauseObject(client, ref, { for: '1h' });
  await resumeObject(client, ref, {});
  await deleteObject(
    client,
    ref,
    await kubectl(['get', 'cj/nightly', '-n', namespace, '-ojsonpath={.metadata.uid}']),
  );
  await expect
    .poll(() => messagesIn(namespace))
    .toEqual(
      ['created it', 'paused it: it floods the queue', 'resumed it', 'deleted it'].map(
        (deed) => `${admin} ${deed}`,
      ),
    );
});

test('a command signs what it applies before it ends, and nothing that it left unchanged', async () => {
  const namespace = await newNamespace();
  for (const mode of ['a', 'a', 'b']) {
    const stdin = JSON.stringify({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'key' },
      stringData: { mode },
    });
    expect((await runCli(['apply', '-n', namespace, '-f', '-'], { stdin })).status).toBe(0);
  }
  expect(await messagesIn(namespace)).toEqual([`${admin} created it`, `${admin} changed data.mode`]);
});

test('a user who may not create Events still writes, and has their name in their own timeline', async () => {
  const ref = await configMap();
  const verbs = ['get', 'list', 'watch', 'patch'];
  const user = await userWith([{ apiGroups: [''], resources: ['configmaps'], verbs }], ref.namespace);
  await readTimeline(user.client, ref);
  expect((await setMode(user.client, ref, 'new', { reason: 'why not' })).warnings).toEqual([]);

  await expect
    .poll(async () => (await readTimeline(user.client, ref)).entries[0])
    .toMatchObject({ user: user.name, reason: 'why not', changes: [{ before: 'old', after: 'new' }] });
  expect(await eventsIn(ref.namespace)).toEqual([]);
});

test.each(['hang', 'cut', { status: 500 }] as const)(
  'the write stands if its Event meets %j',
  async (fault) => {
    const ref = await configMap();
    const proxy = await startFaultProxy(access);
    onTestFinished(() => proxy.close());
    const event = { method: 'POST', path: /\/events/ };
    proxy.inject(event, fault);
    expect(await setMode(proxy.client, ref, 'new')).toMatchObject({
      warnings: [],
      changes: [{ after: 'new' }],
    });
    await expect.poll(() => proxy.seen(event)).not.toEqual([]);
  },
);
