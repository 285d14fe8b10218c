import { afterAll, expect, onTestFinished, test } from 'vitest';
import { BULK_LIMIT } from '#core/api/bulk-terms.ts';
import { refOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { access, apply, client, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';
import { changeObjects, undoChanges } from './change.ts';
import { runCronJobs } from './run.ts';
import { resumeObjects } from './switches.ts';

const server = await startTestServer();
afterAll(() => server.close());

const FIX = { change: { merge: { data: { mode: 'fix' } } }, take: 'all' };
const SHARED = { switch: 'flux-suspend', reason: 'hotfix' };
const editOf = (names) => ({
  method: 'PATCH',
  path: new RegExp(`^(?!.*dryRun).*/configmaps/[${names}]\\?.*fieldManager=kadastre-edit`),
});

async function told(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  const outcomes = events.slice(0, -1).toSorted((a, b) => a.index - b.index);
  return { outcomes, statuses: outcomes.map(({ status }) => status), done: events.at(-1) };
}

/** ConfigMaps named by these letters. */
async function setUp(letters, { fromGit = false } = {}) {
  const namespace = await newNamespace();
  const manifests = [...letters].map((name) => configMap(namespace, { mode: 'old' }, { name }));
  const git = fromGit && (await deployFromGit(client, namespace, manifests));
  if (!git) await Promise.all(manifests.map((manifest) => apply('test', manifest)));
  const objects = manifests.map(refOf);
  const parent = {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    namespace,
    name: 'apps',
  };
  return {
    namespace,
    objects,
    git,
    run: (...words) => kubectl(['-n', namespace, ...words]),
    modes: () => Promise.all(objects.map(async (ref) => (await getObject(client, ref)).data.mode)),
    isSuspended: async () => (await getObject(client, parent)).spec.suspend === true,
  };
}

async function faulty(match, fault) {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  proxy.inject(match, fault);
  return proxy.client;
}

test('a yes is bound to its preview: what moved or was replaced is reported and left', async () => {
  const { objects, run, modes } = await setUp('abcd');
  const preview = await told(changeObjects(client, { ...FIX, objects, dryRun: true }));
  expect(await modes()).toEqual(['old', 'old', 'old', 'old']);
  await run('label', 'cm/a', 'unrelated=yes');
  await run('patch', 'cm/b', '-p', '{"data":{"mode":"theirs"}}');
  await run('delete', 'cm/c', 'cm/d');
  await run('create', 'cm', 'c', '--from-literal=mode=old');

  const agreed = preview.outcomes.map(({ ref, uid, result }) =>
    Object.assign(ref, { uid, reviewed: result.digest }),
  );
  const { statuses, done } = await told(changeObjects(client, { ...FIX, objects: agreed }));
  expect([statuses, done.ok]).toEqual([['done', 'moved', 'moved', 'failed'], false]);
  expect(await run('get', 'cm', 'a', 'b', 'c', '-o', 'jsonpath={.items[*].data.mode}')).toBe(
    'fix theirs old',
  );
  const again = await told(changeObjects(client, { ...FIX, objects: agreed.slice(0, 1) }));
  expect([again.statuses, again.done.ok]).toEqual([['unchanged'], true]);
});

test('a conflict needs a yes for its own object, and a run can stop at the first failure', async () => {
  const { objects, modes } = await setUp('abc');
  const [a, b, c] = objects;
  const request = { ...FIX, objects: [a, { ...b, take: [] }, c] };
  const { statuses, outcomes } = await told(changeObjects(client, { ...request, stopOnFailure: true }));
  expect(statuses).toEqual(['done', 'failed', 'skipped']);
  expect(outcomes[1].error).toMatchObject({
    code: 'conflict',
    changes: [{ takenFrom: [{ manager: 'test' }] }],
  });
  expect(await modes()).toEqual(['fix', 'old', 'old']);
  expect((await told(changeObjects(client, request))).statuses).toEqual(['unchanged', 'failed', 'done']);
});

test('one undo puts back values and owners, and leaves a field that has changed since', async () => {
  const { objects, run, modes } = await setUp('ab');
  const { outcomes } = await told(changeObjects(client, { ...FIX, objects }));
  await run('patch', 'cm/b', '-p', '{"data":{"mode":"theirs"}}');
  const undos = outcomes.map(({ ref, uid, result }) =>
    Object.assign(ref, { uid, undo: result.undo, take: 'all' }),
  );
  expect((await told(undoChanges(client, { objects: undos }))).statuses).toEqual(['done', 'moved']);
  expect(await modes()).toEqual(['old', 'theirs']);
  expect((await getObject(client, objects[0])).metadata.managedFields.map(({ manager }) => manager)).toEqual([
    'test',
  ]);
});

test('a shared pause stays for what landed, and ends when those objects are resumed', async () => {
  const { objects, git, modes, isSuspended } = await setUp('abc', { fromGit: true });
  const preview = await told(changeObjects(client, { ...FIX, objects, dryRun: true, pause: SHARED }));
  expect(preview.outcomes[0].switches.map(({ id }) => id)).toEqual(['flux-object', 'flux-suspend']);
  expect(await isSuspended()).toBe(false);

  const refusing = await faulty(editOf('a'), { status: 403 });
  const { statuses, outcomes } = await told(changeObjects(refusing, { ...FIX, objects, pause: SHARED }));
  expect(statuses).toEqual(['failed', 'done', 'done']);
  expect(outcomes.flatMap(({ result }) => result?.warnings ?? []).join()).not.toContain('already paused');
  expect([await modes(), await isSuspended()]).toEqual([['old', 'fix', 'fix'], true]);

  const { done } = await told(resumeObjects(client, { objects, dryRun: true }));
  expect(done.resumption.changes.map(({ ref }) => ref.name).toSorted()).toEqual(['b', 'c']);
  const resumed = await told(resumeObjects(client, { objects, reviewed: done.resumption.risks }));
  expect([resumed.statuses, await isSuspended()]).toEqual([['skipped', 'done', 'done'], false]);
  await git.reconcile();
  expect(await modes()).toEqual(['old', 'old', 'old']);
});

test.each([
  [{ status: 403 }, 'failed', [expect.stringContaining('The pause was taken back.')]],
  [{ status: 504 }, 'unconfirmed', []],
])('a shared pause is taken back only if nothing can have landed (%o)', async (fault, status, warnings) => {
  const { objects, isSuspended } = await setUp('ab', { fromGit: true });
  const refusing = await faulty(editOf('ab'), fault);
  const { statuses, done } = await told(changeObjects(refusing, { ...FIX, objects, pause: SHARED }));
  expect([statuses, done.warnings]).toEqual([[status, status], warnings]);
  expect(await isSuspended()).toBe(status === 'unconfirmed');
});

test('four are written at a time, and a caller who leaves starts no more', async () => {
  const { namespace, objects, modes } = await setUp('abcdefg');
  const left = new AbortController();
  await webhooks.validating(
    { namespace, resources: ['configmaps'], operations: ['UPDATE'] },
    ({ object }) => {
      if (object.data?.mode === 'fix') left.abort();
      return undefined;
    },
  );
  const { statuses } = await told(changeObjects(client, { ...FIX, objects }, left.signal));
  expect(statuses).toEqual([...Array(4).fill('done'), ...Array(3).fill('skipped')]);
  expect(await modes()).toEqual([...Array(4).fill('fix'), ...Array(3).fill('old')]);
});

test('a run that is stopped starts no more, and still gives the undo of those under way', async () => {
  const { namespace, objects, modes } = await setUp('abcdef');
  const id = crypto.randomUUID();
  const stop = () => server.call('POST /objects/stop', { body: { id } });
  await webhooks.validating(
    { namespace, resources: ['configmaps'], operations: ['UPDATE'] },
    async ({ object }) => {
      if (object.data?.mode === 'fix') await stop();
    },
  );
  const { outcomes, statuses } = await told(
    await server.call('POST /objects/change', { body: { ...FIX, id, objects } }),
  );
  expect(statuses).toEqual([...Array(4).fill('done'), 'skipped', 'skipped']);
  expect(outcomes.filter(({ result }) => result?.undo)).toHaveLength(4);
  expect(await modes()).toEqual([...Array(4).fill('fix'), 'old', 'old']);
  expect(await stop()).toEqual({ stopping: false });
});

test('CronJobs that are run twice under one name make one Job each', async () => {
  const { namespace, run } = await setUp('');
  const objects = ['a', 'b'].map((name) => ({
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    namespace,
    name,
    job: `${name}-now`,
  }));
  for (const { name } of objects) await run('create', 'cronjob', name, '--image=job', '--schedule=0 0 1 1 *');
  const jobs = () => run('get', 'jobs', '-o', 'jsonpath={.items[*].metadata.name}');
  await told(runCronJobs(client, { objects, dryRun: true }));
  expect(await jobs()).toBe('');
  await told(runCronJobs(client, { objects }));
  expect((await told(runCronJobs(client, { objects }))).statuses).toEqual(['done', 'done']);
  expect(await jobs()).toBe('a-now b-now');
});

test('the route streams a line for each object, and refuses bad input before any write', async () => {
  const { objects, modes } = await setUp('a');
  const send = (body) => server.send('POST /objects/change', { body });
  const many = Array.from({ length: BULK_LIMIT + 1 }, (_, index) => ({ ...objects[0], name: `n${index}` }));
  for (const [body, cause] of [
    [{ ...FIX, objects: many }, 'at most 200'],
    [{ ...FIX, objects: [...objects, ...objects] }, 'named twice'],
    [{ objects }, 'No change is given'],
    [{ ...FIX, objects: [{ ...objects[0], dryRun: true }] }, 'dryRun'],
  ]) {
    expect(await send(body)).toMatchObject({
      status: 400,
      body: { error: { message: expect.stringContaining(cause) } },
    });
  }
  expect(await modes()).toEqual(['old']);
  expect((await send({ ...FIX, objects })).body).toMatchObject([
    { type: 'object', index: 0, ref: objects[0], status: 'done' },
    { type: 'done', ok: true },
  ]);
});
