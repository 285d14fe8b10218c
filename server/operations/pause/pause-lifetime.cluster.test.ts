import { copyFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { createLog } from '#server/log.ts';
import { access, apply, client, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment } from '#test/objects.ts';
import { connectProxy } from '#test/proxies.ts';
import { folderWith } from '#test/stub-server.ts';
import { startExpiry } from './expiry-timer.ts';
import { expireObject, resumeExpired } from './expiry.ts';
import { pauseObject } from './pause.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { previewResume } from './resume-preview.ts';
import { resumeObject } from './resume.ts';

const template = {
  spec: { restartPolicy: 'Never', nodeSelector: { no: 'node' }, containers: [{ name: 'a', image: 'a' }] },
};
const inHours = (hours) => Date.now() + hours * 3_600_000;
const pauseOn = async (ref) => (await readReconcilers(client, ref)).switches[0].pause;
const batch = async (namespace, kind, name, spec) =>
  refOf(await apply('test', { apiVersion: 'batch/v1', kind, metadata: { namespace, name }, spec }));
const cronJob = (namespace, name = 'a', schedule = '@yearly') =>
  batch(namespace, 'CronJob', name, { schedule, jobTemplate: { spec: { template } } });
const count = async (apiVersion, kind, namespace) =>
  (await listObjects(client, { apiVersion, kind }, { namespace })).length;

test('the Deployment controller confirms a pause, which is never the default', async () => {
  const ref = refOf(
    await apply('test', deployment(await newNamespace(), undefined, { paused: false, replicas: 0 })),
  );
  await expect(pauseObject(client, ref, {})).rejects.toThrow('name the switch: deployment');
  await pauseObject(client, ref, { switch: 'deployment' });
  await expect.poll(async () => (await pauseOn(ref)).state).toBe('confirmed');
});

test('pausing a Job asks first, and its controller deletes the Pods', async () => {
  const namespace = await newNamespace();
  const ref = await batch(namespace, 'Job', 'a', { template });
  const pods = () => expect.poll(() => count('v1', 'Pod', namespace));
  await pods().toBe(1);
  await expect(pauseObject(client, ref, {})).rejects.toThrow('deletes its running Pods');
  await pauseObject(client, ref, { confirm: true });
  await expect.poll(async () => (await pauseOn(ref)).state).toBe('confirmed');
  await pods().toBe(0);
  await resumeObject(client, ref, {});
  await pods().toBe(1);
});

test('the CronJob controller starts a missed run only after the resume', async () => {
  const namespace = await newNamespace();
  const [paused, running] = [await cronJob(namespace, 'paused'), await cronJob(namespace, 'running')];
  await pauseObject(client, paused, {});
  const missed = JSON.stringify({ status: { lastScheduleTime: new Date(inHours(-24 * 400)).toISOString() } });
  for (const { name } of [paused, running])
    await kubectl(['-n', namespace, 'patch', `cronjob/${name}`, '--subresource=status', '-p', missed]);
  const jobs = async () =>
    (await listObjects(client, { apiVersion: 'batch/v1', kind: 'Job' }, { namespace })).map(
      (job) => job.metadata.ownerReferences[0].name,
    );
  await expect.poll(jobs).toEqual(['running']);
  await resumeObject(client, paused, {});
  await expect.poll(jobs).toEqual(['paused', 'running']);
});

test('two expiries resume a due pause once, and leave others', async () => {
  const namespace = await newNamespace();
  const [due, later] = [await cronJob(namespace, 'due'), await cronJob(namespace, 'later')];
  await pauseObject(client, due, { for: '1h' });
  await pauseObject(client, later, { for: '3h' });
  const both = await Promise.all([1, 2].map(() => resumeExpired(client, namespace, inHours(2))));
  expect(both.flatMap(({ resumed }) => resumed)).toEqual([{ id: 'cronjob', on: due }]);
  expect([await pauseOn(due), (await pauseOn(later)).state]).toEqual([undefined, 'paused']);
});

test("an extension that lands just before an expiry's write wins", async () => {
  const ref = await cronJob(await newNamespace());
  await pauseObject(client, ref, { for: '1h' });
  let extension;
  async function request(sent) {
    if (sent.method === 'PATCH' && !sent.query.dryRun)
      await (extension ??= pauseObject(client, ref, { for: '5h' }));
    return client.request(sent);
  }
  expect((await expireObject({ ...client, request }, ref, inHours(2))).resumed).toEqual([]);
  expect(extension).toBeDefined();
  expect(Date.parse((await pauseOn(ref)).until)).toBeGreaterThan(inHours(4));
});

test("a running server resumes its own user's pause, and not another's", async ({ onTestFinished }) => {
  const namespace = await newNamespace();
  const user = await userWith(
    [{ apiGroups: ['batch'], resources: ['cronjobs'], verbs: ['get', 'list', 'patch'] }],
    namespace,
  );
  const [theirs, mine] = [await cronJob(namespace, 'theirs'), await cronJob(namespace, 'mine')];
  await pauseObject(client, theirs, { for: '1s' });
  await pauseObject(user.client, mine, { for: '1s' });
  onTestFinished(startExpiry(openContexts({ kubeconfig: user.kubeconfig }), createLog('silent')).stop);
  await expect.poll(() => pauseOn(mine)).toBeUndefined();
  expect((await expireObject(user.client, theirs, Date.now(), user.name)).resumed).toEqual([]);
  expect((await pauseOn(theirs)).overdue).toBe(true);
});

test('a pause that is due is resumed by the route that the kubeconfig now gives', async ({
  onTestFinished,
}) => {
  const ref = await cronJob(await newNamespace());
  const proxy = await connectProxy(access);
  const config = JSON.parse(readFileSync(kubeconfig, 'utf8'));
  config.clusters[0].cluster['proxy-url'] = `http://${proxy.host}`;
  // With no current context there is no search, which would find the pause anyway.
  const file = `${folderWith({ config: { ...config, 'current-context': '' } })}/config`;
  const contexts = openContexts({ kubeconfig: file });
  onTestFinished(startExpiry(contexts, createLog('silent')).stop);
  await pauseObject(contexts.client(client.context), ref, { for: '1s' });
  proxy.close();
  copyFileSync(kubeconfig, file);
  contexts.reload();
  await expect.poll(() => pauseOn(ref)).toBeUndefined();
});

test('undoing a pause takes back only what that request made', async () => {
  const ref = await cronJob(await newNamespace());
  const first = await pauseObject(client, ref, {});
  expect((await pauseObject(client, ref, {})).made).toBeUndefined();
  await resumeObject(client, ref, { undo: first.made });
  expect(await pauseOn(ref)).toBeUndefined();
  await pauseObject(client, ref, {});
  await resumeObject(client, ref, { undo: first.made });
  expect((await pauseOn(ref)).state).toBe('paused');
});

test('the preview tells what a resume then reverts, and where Git has caught up', async () => {
  const namespace = await newNamespace();
  // The cluster does not store an empty map, which must not pass for one that was removed.
  const inGit = { ...configMap(namespace, { mode: 'git', gone: 'git' }), binaryData: {} };
  const ref = refOf(inGit);
  const { commit, reconcile } = await deployFromGit(client, namespace, [inGit]);
  await pauseObject(client, ref, {});
  await apply(
    'kadastre-edit',
    { ...inGit, binaryData: undefined, data: { mode: 'hotfix', extra: 'mine' } },
    { force: true },
  );
  await kubectl(['-n', namespace, 'patch', `cm/${ref.name}`, '-p', '{"data":{"gone":null}}']);
  const { changes } = await previewResume(client, ref);
  expect(Object.fromEntries(changes.map(({ pointer, forecast }) => [pointer, forecast.verdict]))).toEqual({
    '/data/mode': 'reverted',
    '/data/gone': 'reverted',
    '/data/extra': 'stays',
  });
  await resumeObject(client, ref, {});
  await reconcile();
  expect((await getObject(client, ref)).data).toEqual({ ...inGit.data, extra: 'mine' });
  await commit([{ ...inGit, data: { extra: 'mine' } }]);
  expect((await previewResume(client, ref)).caughtUp).toMatchObject([
    { pointer: '/data/extra', from: { manager: 'kadastre-edit' } },
  ]);
});
