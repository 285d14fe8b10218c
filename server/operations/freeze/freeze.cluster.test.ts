import { expect, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { shortfallOf } from '#core/freeze/words.ts';
import { refOf } from '#core/object/identity.ts';
import { recordedOn } from '#core/pause/record.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { resumeExpired } from '#server/operations/pause/expiry.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { edit } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { readFreeze } from './find.ts';
import { freezeNamespace } from './freeze.ts';
import { thawNamespace } from './thaw.ts';

const settings = (namespace, name) => configMap(namespace, { mode: 'git' }, { name });
const isSuspended = async ({ ref }) => (await getObject(client, ref)).spec.suspend === true;
const freezeIn = async (namespace) => (await readFreeze(client, namespace)).freeze;
const pausedIn = async (namespace) =>
  JSON.parse((await runCli(['survey', '-n', namespace, '-o', 'json'])).stdout).paused.map(({ ref }) => ref);

/** A namespace under two Kustomizations: its own, and one from outside. */
async function shop() {
  const [namespace, outside] = [await newNamespace(), await newNamespace()];
  const near = await deployFromGit(client, namespace, [settings(namespace, 'near')]);
  const far = await deployFromGit(client, outside, [settings(namespace, 'far')]);
  const kadastre = (...args) => runCli([...args, '-n', namespace]);
  const suspended = async () => [await isSuspended(near), await isSuspended(far)];
  return { namespace, outside, near, far, kadastre, suspended };
}

/** Fails every write to one object. */
const refusing = ({ ref }) => ({
  ...client,
  request: (request) =>
    request.method === 'PATCH' && request.path.includes(ref.namespace)
      ? Promise.reject(new Failure('forbidden', 'Not yours.'))
      : client.request(request),
});

test('a freeze shows its reach, holds a fix, and is lifted through the review without a trace', async () => {
  const { namespace, outside, far, kadastre, suspended } = await shop();
  await far.commit([settings(namespace, 'far'), settings(outside, 'other')]);
  const annotations = { 'meta.helm.sh/release-name': 'cache', 'meta.helm.sh/release-namespace': namespace };
  const labels = { 'app.kubernetes.io/managed-by': 'Helm' };
  await apply('helm', configMap(namespace, {}, { name: 'chart', annotations, labels }));

  const { stdout, stderr } = await kadastre('freeze', '--dry-run');
  expect(stdout).toContain(`also covers 1 object in ${outside}`);
  expect(stdout).toMatch(/cache: cannot be paused/);
  expect(stderr).toContain('not people');
  expect(await kadastre('freeze')).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
  expect(await suspended()).toEqual([false, false]);

  expect(await kadastre('freeze', '--yes', '--reason', 'outage', '--for', '2h')).toMatchObject({ status: 0 });
  expect(await suspended()).toEqual([true, true]);
  expect(await freezeIn(namespace)).toMatchObject({
    reason: 'outage',
    until: expect.any(String),
    missing: 0,
  });
  expect(await freezeIn(outside)).toBeUndefined();
  const { paused } = JSON.parse((await kadastre('survey', '-o', 'json')).stdout);
  expect(paused.map(({ ref }) => ref.namespace).toSorted()).toEqual([namespace, outside].toSorted());

  await edit(settings(namespace, 'far'), (draft) => (draft.data.mode = 'hotfix'), { take: 'all' });
  expect(await kadastre('thaw', '--if-safe')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('hotfix'),
  });
  expect(await suspended()).toEqual([true, true]);
  expect(await kadastre('thaw')).toMatchObject({ status: 0, stderr: expect.stringContaining('hotfix') });
  expect(await suspended()).toEqual([false, false]);
  expect(await kubectl(['get', 'kustomization/apps', '-n', outside, '-o', 'yaml'])).not.toContain(
    'kadastre/pause',
  );
});

test('pauses from before a freeze stay, with their own reason and end', async () => {
  const { namespace, near, far, suspended } = await shop();
  const before = (await pauseObject(client, near.ref, { reason: 'mine', for: '1h' })).switches[0].pause;
  await kubectl([
    'patch',
    'kustomization/apps',
    '-n',
    far.ref.namespace,
    '--type=merge',
    '-p={"spec":{"suspend":true}}',
  ]);
  await freezeNamespace(client, namespace, { reason: 'outage' });
  expect(await freezeIn(namespace)).toMatchObject({ reason: 'outage', missing: 0 });

  expect(await thawNamespace(client, namespace, { reviewed: [] })).toMatchObject({ lifts: [], failures: [] });
  expect(await suspended()).toEqual([true, true]);
  expect(await freezeIn(namespace)).toBeUndefined();
  expect((await pauseObject(client, near.ref, {})).switches[0].pause).toEqual(before);
});

test("a freeze says so when another tool's pauses leave it nothing to hold", async () => {
  const namespace = await newNamespace();
  await deployFromGit(client, namespace, [settings(namespace, 'near')]);
  await kubectl([
    'patch',
    'kustomization/apps',
    '-n',
    namespace,
    '--type=merge',
    '-p={"spec":{"suspend":true}}',
  ]);
  expect(await freezeNamespace(client, namespace, {})).toMatchObject({
    freeze: undefined,
    warnings: [expect.stringContaining('no freeze is stored')],
  });
});

test('a freeze or a thaw that broke off shows as such, and can be finished', async () => {
  const { namespace, near, far, suspended } = await shop();
  const { steps } = await freezeNamespace(refusing(far), namespace, { reason: 'outage', for: '1h' });
  expect(steps.flatMap(({ error }) => error ?? [])).toEqual([expect.stringContaining('Not yours')]);
  const partial = await freezeIn(namespace);
  expect(partial).toMatchObject({ missing: 1, holds: [{ on: near.ref }] });

  await freezeNamespace(client, namespace, {});
  expect(await freezeIn(namespace)).toEqual({ ...partial, missing: 0, holds: expect.any(Array) });
  await resumeObject(client, near.ref, {});
  expect(await freezeIn(namespace)).toMatchObject({ missing: 1 });
  await freezeNamespace(client, namespace, {});

  expect((await thawNamespace(refusing(far), namespace, {})).failures).toHaveLength(1);
  expect(await suspended()).toEqual([false, true]);
  await thawNamespace(client, namespace, {});
  expect(await suspended()).toEqual([false, false]);
});

test('a user who cannot see a reconciler is told so by a freeze and a thaw', async () => {
  const { namespace, far, suspended } = await shop();
  const blind = {
    ...client,
    request: (request) =>
      request.path.includes('kustomizations') && !request.path.includes(namespace)
        ? Promise.reject(new Failure('forbidden', 'Not yours.'))
        : client.request(request),
  };
  const plan = await freezeNamespace(blind, namespace, {});
  expect(plan.unpausable.map(({ ref }) => ref)).toEqual([far.ref]);
  expect(shortfallOf(plan, namespace)).toContain('Not all could be read');
  expect(await suspended()).toEqual([true, false]);

  await freezeNamespace(client, namespace, {});
  expect((await thawNamespace(blind, namespace, {})).failures).toEqual([expect.stringContaining('may stay')]);
  await expect(thawNamespace(blind, namespace, {})).rejects.toThrow('is unknown');
});

test('a thaw does not say "not frozen" while an API that may hold a freeze is not answering', async () => {
  const namespace = await newNamespace();
  const without = (name) => ({
    ...client,
    async request(request) {
      const reply = await client.request(request);
      if (request.path.join() !== 'apis') return reply;
      const stale = { metadata: { name }, versions: [{ version: 'v1', freshness: 'Stale' }] };
      const others = reply.body.items.filter(({ metadata }) => metadata.name !== name);
      return { ...reply, body: { ...reply.body, items: [...others, stale] } };
    },
  });
  await expect(thawNamespace(without('kustomize.toolkit.fluxcd.io'), namespace, {})).rejects.toThrow(
    'is unknown',
  );
  expect((await thawNamespace(without('metrics.k8s.io'), namespace, {})).failures).toEqual([]);
});

test('a plan that reaches further than the one approved pauses nothing', async () => {
  const { namespace, outside, far, suspended } = await shop();
  const { fingerprint } = await freezeNamespace(client, namespace, { dryRun: true });
  await far.commit([settings(namespace, 'far'), settings(outside, 'other')]);
  await expect(freezeNamespace(client, namespace, { approved: fingerprint })).rejects.toMatchObject({
    code: 'stale',
  });
  expect(await suspended()).toEqual([false, false]);
});

test('a parent that would undo a pause is frozen first, and the end lifts both', async () => {
  const [namespace, system] = [await newNamespace(), await newNamespace()];
  const { ref } = await deployFromGit(client, system, [settings(namespace, 'far')]);
  const { spec } = await getObject(client, ref);
  const child = { apiVersion: ref.apiVersion, kind: ref.kind, metadata: { namespace: system, name: 'apps' } };
  const root = await deployFromGit(client, await newNamespace(), [
    { ...child, spec: { ...spec, suspend: false } },
  ]);

  const { steps } = await freezeNamespace(client, namespace, { for: '1h', confirm: true });
  expect(steps).toMatchObject([
    { on: root.ref, undoes: refOf(child), state: 'frozen' },
    { on: ref, objects: 1, state: 'frozen' },
  ]);
  expect(await pausedIn(namespace)).toEqual(expect.arrayContaining([root.ref, ref]));
  for (const each of [system, root.ref.namespace]) await resumeExpired(client, each, Date.now() + 7_200_000);
  expect([await isSuspended(root), await isSuspended({ ref })]).toEqual([false, false]);
});

test("a copy with a reconciler's labels neither brings it into a freeze nor lists its pause", async () => {
  const [namespace, system] = [await newNamespace(), await newNamespace()];
  const { ref } = await deployFromGit(client, system, [settings(system, 'original')]);
  const { labels } = (await getObject(client, refOf(settings(system, 'original')))).metadata;
  await apply('reflector', configMap(namespace, {}, { labels }));
  await pauseObject(client, ref, {});
  expect((await freezeNamespace(client, namespace, { dryRun: true })).steps).toEqual([]);
  expect(await pausedIn(namespace)).toEqual([]);
});

test('a switch that a webhook takes out is reported, and leaves the freeze unfinished', async () => {
  const { namespace, outside, near, far, kadastre, suspended } = await shop();
  await webhooks.mutating({ namespace: outside, resources: ['kustomizations'] }, () => ({
    patch: [{ op: 'add', path: '/spec/suspend', value: false }],
  }));
  expect(await kadastre('freeze', '--yes')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('undid the switch'),
  });
  expect(await suspended()).toEqual([true, false]);
  expect(await freezeIn(namespace)).toMatchObject({ missing: 1, holds: [{ on: near.ref }] });
  expect(recordedOn(await getObject(client, far.ref)).size).toBe(0);
});

test('the commands claim nothing for a namespace that is unnamed, missing or has no reconciler', async () => {
  expect((await runCli(['freeze'])).status).toBe(2);
  expect((await runCli(['thaw', '-n', 'no-such-namespace'])).status).toBe(1);
  expect(await runCli(['freeze', '-n', await newNamespace()])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Nothing that reconciles'),
  });
});
