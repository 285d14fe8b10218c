import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { withMinimum } from '#core/actions/scale.ts';
import { refOf } from '#core/object/identity.ts';
import { RESTARTED_AT } from '#core/object/well-known.ts';
import { readRevisions } from '#server/operations/objects/revisions.ts';
import { readScaling } from '#server/operations/objects/scaling.ts';
import { resumeReviewed } from '#server/operations/pause/reviewed-resume.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { apply, client, installCrd, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { heldBy, live, summary } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { installChart, UPGRADES } from '#test/helm.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';
import { startTestServer } from '#test/server.ts';
import { changeObject } from './change.ts';
import { editObject } from './edit.ts';
import { runCronJob } from './run.ts';

const server = await startTestServer();
afterAll(() => server.close());
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

const act = (object, change, options = {}) =>
  server.call('POST /object/change', { query: refOf(object), body: { change, take: 'all', ...options } });
const named = ({ kind, metadata }) => [`${kind}/${metadata.name}`, '-n', metadata.namespace];
const templateOf = async (object) => (await live(object)).spec.template;
const markOf = async (object) => (await templateOf(object)).metadata.annotations?.[RESTARTED_AT];
const refusal = (message, code = 'invalid') => ({ code, message: expect.stringContaining(message) });

/** It makes revisions, and no Pods. */
function workload(kind = 'Deployment', spec = {}, home = namespace) {
  const object = { ...deployment(home), kind };
  const { selector, template } = object.spec;
  template.spec.nodeSelector = { nowhere: 'true' };
  return { ...object, spec: { selector, template, ...(kind !== 'DaemonSet' && { replicas: 0 }), ...spec } };
}

const reaches = (object, revision) =>
  vi.waitFor(
    async () => {
      const { revisions } = await readRevisions(client, refOf(object));
      expect(revisions[0]).toMatchObject({ revision, current: true });
      const { metadata, status } = await live(object);
      expect(status.observedGeneration).toBe(metadata.generation);
      return revisions;
    },
    { timeout: 30_000, interval: 100 },
  );

/** Revisions 1 to 3, each with that image tag and cause. The second also has a variable. */
async function withHistory(kind = 'Deployment') {
  const object = workload(kind);
  for (const number of [1, 2, 3]) {
    const env = number === 2 ? { env: [{ name: 'MODE', value: 'two' }] } : {};
    object.metadata.annotations = { 'kubernetes.io/change-cause': `release ${number}` };
    object.spec.template.spec.containers = [{ name: 'api', image: `shop/api:${number}`, ...env }];
    await apply('git', object);
    await reaches(object, number);
  }
  return object;
}

describe.each(['Deployment', 'StatefulSet', 'DaemonSet'])('a %s', (kind) => {
  test('has the revisions that kubectl lists, and rolls back as kubectl does', async () => {
    const object = await withHistory(kind);
    const { revisions } = await server.call('GET /object/revisions', { query: refOf(object) });
    const history = await kubectl(['rollout', 'history', ...named(object)]);
    expect(revisions.map(({ revision, cause }) => `${revision} ${cause}`).toReversed()).toEqual(
      history.match(/^\d+ .*/gm).map((line) => line.trim().replace(/ +/, ' ')),
    );
    expect(revisions[2].changes).toMatchObject([{ before: 'shop/api:3', after: 'shop/api:1' }]);

    const before = await live(object);
    const { undo } = await act(object, { rollback: 2 });
    const ours = await live(object);
    expect((await reaches(object, 4))[0]).toMatchObject({ cause: 'release 2' });

    const { written, earlier } = undo;
    const back = { uid: before.metadata.uid, base: written, draft: earlier.yaml, restores: earlier };
    await editObject(client, refOf(object), { ...back, take: 'all' });
    await reaches(object, 5);
    expect((await live(object)).spec).toEqual(before.spec);

    await kubectl(['rollout', 'undo', ...named(object), '--to-revision=4']);
    expect(ours.spec).toEqual((await live(object)).spec);
  });

  test('restarts as kubectl does, and once for a repeated request', async () => {
    const object = await apply('git', workload(kind));
    const at = '2030-01-01T00:00:00Z';
    const { digest } = await act(object, { restart: true }, { dryRun: true });
    const twice = await Promise.all(
      [1, 2].map(() => act(object, { restart: true, at }, { reviewed: digest })),
    );
    expect(twice.map(({ method }) => method).toSorted()).toEqual(['apply', 'none']);
    expect(await heldBy(object)).toEqual([expect.stringContaining('restartedAt')]);
    const ours = await templateOf(object);

    await kubectl(['rollout', 'restart', ...named(object)]);
    const theirs = await markOf(object);
    expect(JSON.stringify(await templateOf(object))).toBe(JSON.stringify(ours).replace(at, theirs));
    await expect(act(object, { restart: true, at }, { reviewed: digest })).rejects.toMatchObject({
      code: 'stale',
    });
    expect(await markOf(object)).toBe(theirs);
  });
});

test('a rollback is refused if the object or the revision is no longer as it was reviewed', async () => {
  const object = await withHistory();
  const { digest, changes } = await act(object, { rollback: 0 }, { dryRun: true });
  expect(changes.map(({ after }) => after)).toContain('shop/api:2');

  await kubectl(['set', 'env', ...named(object), 'URGENT=fix']);
  await reaches(object, 4);
  for (const rollback of [0, 2])
    await expect(act(object, { rollback }, { reviewed: digest })).rejects.toMatchObject({ code: 'stale' });

  await kubectl(['rollout', 'undo', ...named(object), '--to-revision=2']);
  await reaches(object, 5);
  await expect(act(object, { rollback: 2 })).rejects.toMatchObject(refusal('is now revision 5'));
  await expect(act(object, { rollback: 9 })).rejects.toMatchObject(refusal('It has 5, 4, 3'));
  expect(await act(object, { rollback: 5 })).toMatchObject({ method: 'none' });
});

test('a rollback neither drops a pause nor brings one back', async () => {
  const home = await newNamespace();
  const app = workload('Deployment', {}, home);
  const git = await deployFromGit(client, home, [app]);
  await reaches(app, 1);
  const marks = async () => {
    const { annotations, labels } = (await live(app)).metadata;
    const { 'deployment.kubernetes.io/revision': _, ...rest } = annotations;
    return { ...rest, ...labels };
  };
  const unpaused = await marks();
  await act(app, { images: { api: 'shop/api:2' } }, { pause: {} });
  await reaches(app, 2);
  const paused = await marks();
  expect(paused).toHaveProperty(['kadastre/pause']);

  await act(app, { rollback: 1 });
  await reaches(app, 3);
  expect(await marks()).toEqual(paused);

  await resumeReviewed(client, refOf(app), {});
  await act(app, { rollback: 2 });
  await reaches(app, 4);
  expect(await marks()).toEqual(unpaused);
  await git.reconcile();
  expect((await templateOf(app)).spec.containers[0].image).toBe('shop/api:1');
});

test('what cannot be done gets a plain word', async () => {
  const paused = await apply('git', deployment(namespace));
  const settings = await apply('git', configMap(namespace, { a: 'b' }));
  const fresh = await apply('git', workload('DaemonSet', { updateStrategy: { type: 'OnDelete' } }));
  for (const [object, change, message, code] of [
    [paused, { restart: true }, 'while its rollouts are paused'],
    [paused, { rollback: 1 }, 'while its rollouts are paused'],
    [paused, { images: { apj: 'shop/api:2' } }, 'has no container apj. It has api.'],
    [paused, { images: { api: '' } }, 'must be an image', 'bad-request'],
    [paused, { scale: -1 }, 'change.scale', 'bad-request'],
    [paused, { scale: 1.5 }, 'scale', 'bad-request'],
    [paused, { scale: 1, restart: true }, 'must be one of', 'bad-request'],
    [settings, { restart: true }, 'only a Deployment'],
    [settings, { rollback: 1 }, 'only a Deployment'],
    [fresh, { scale: 2 }, 'no scale subresource'],
    [fresh, { rollback: 0 }, 'no earlier revision'],
  ])
    await expect.soft(act(object, change)).rejects.toMatchObject(refusal(message, code));
  expect((await act(fresh, { restart: true })).warnings).toEqual([expect.stringContaining('OnDelete')]);
});

describe('the forecast of a restart', () => {
  const restart = async (app, year) =>
    (await act(app, { restart: true, at: `${year}-01-01T00:00:00Z` })).changes[0].forecast;

  test('holds under Flux, also after a restart with kubectl and with a mark in Git', async () => {
    const home = await newNamespace();
    const [plain, byHand, marked] = [1, 2, 3].map(() => workload('Deployment', {}, home));
    marked.spec.template.metadata.annotations = { [RESTARTED_AT]: 'from Git' };
    const git = await deployFromGit(client, home, [plain, byHand, marked]);
    await kubectl(['rollout', 'restart', ...named(byHand)]);

    expect(await restart(plain, 2031)).toMatchObject({ verdict: 'stays' });
    expect((await restart(byHand, 2031)).verdict).not.toBe('reverted');
    expect(await restart(marked, 2031)).toMatchObject({
      verdict: 'reverted',
      reason: expect.stringContaining('They restart again'),
    });
    await git.reconcile();
    expect(await Promise.all([plain, byHand, marked].map(markOf))).toEqual([
      '2031-01-01T00:00:00Z',
      '2031-01-01T00:00:00Z',
      'from Git',
    ]);
  });

  test.each(UPGRADES)('holds through a Helm upgrade, server-side: $serverSide', async ({ flags }) => {
    const home = await newNamespace();
    const app = workload('Deployment', {}, home);
    const { upgrade } = await installChart(kubeconfig, home, [app]);
    expect(await restart(app, 2031)).toMatchObject({ verdict: 'stays' });
    expect(await restart(app, 2032)).toMatchObject({ verdict: 'stays' });
    await upgrade(flags, [{ ...app, spec: { ...app.spec, minReadySeconds: 3 } }]);
    expect(await markOf(app)).toBe('2032-01-01T00:00:00Z');
  });

  test('is "stays" with no reconciler, whoever restarted it before', async () => {
    const app = workload();
    await kubectl(['create', '-f', '-'], JSON.stringify(app));
    await kubectl(['rollout', 'restart', ...named(app)]);
    expect(await restart(app, 2031)).toMatchObject({ verdict: 'stays' });
  });
});

test('a restart needs a yes to take a mark that is applied, and none for that of an earlier restart', async () => {
  const [byHand, marked] = [workload(), workload()];
  marked.spec.template.metadata.annotations = { [RESTARTED_AT]: 'applied' };
  await Promise.all([byHand, marked].map((each) => apply('git', each)));
  await kubectl(['rollout', 'restart', ...named(byHand)]);
  const at = '2031-01-01T00:00:00Z';
  await act(byHand, { restart: true, at }, { take: [] });
  expect(await markOf(byHand)).toBe(at);
  await expect(act(marked, { restart: true }, { take: [] })).rejects.toMatchObject({ code: 'conflict' });
});

test('a rollback to the revision before says if that only restarts', async () => {
  const object = await withHistory();
  await kubectl(['rollout', 'restart', ...named(object)]);
  await reaches(object, 4);
  const { warnings } = await act(object, { rollback: 0 }, { dryRun: true });
  expect(warnings).toEqual([expect.stringContaining('Revision 3 is the same as now, but for a restart')]);
  expect((await act(object, { rollback: 2 }, { dryRun: true })).warnings).toEqual([]);
});

test('a scale is not made once someone else has scaled', async () => {
  const app = await apply('git', deployment(namespace, undefined, { replicas: 2 }));
  await expect(act(app, { scale: 5 }, { take: [] })).rejects.toMatchObject({ code: 'conflict' });
  const { digest } = await act(app, { scale: 5 }, { dryRun: true });
  await kubectl(['scale', ...named(app), '--replicas=10']);
  await expect(act(app, { scale: 5 }, { reviewed: digest })).rejects.toMatchObject({ code: 'stale' });
  expect((await live(app)).spec.replicas).toBe(10);
});

test('an autoscaler gets a new minimum, and a maximum only if it needs one', async () => {
  const app = await apply('git', deployment(namespace, undefined, { replicas: 2 }));
  await kubectl(['autoscale', ...named(app), '--min=2', '--max=4']);
  const { autoscalers } = await readScaling(client, refOf(app));
  const preview = async (replicas) =>
    (
      await changeObject(client, autoscalers[0].ref, {
        change: { merge: withMinimum(autoscalers[0], replicas) },
        dryRun: true,
      })
    ).changes.map(({ pointer, after }) => `${pointer} ${after}`);
  expect(await preview(4)).toEqual(['/spec/minReplicas 4']);
  expect((await preview(6)).toSorted()).toEqual(['/spec/maxReplicas 6', '/spec/minReplicas 6']);
});

test.each(['replicas', 'size'])('a custom resource is scaled at its own spec.%s', async (field) => {
  const group = `${uniqueName('scale')}.example.com`;
  const crd = widgetCrd(group);
  const [version] = crd.spec.versions;
  version.schema.openAPIV3Schema.properties.spec = {
    type: 'object',
    properties: { [field]: { type: 'integer' } },
  };
  version.subresources.scale = { specReplicasPath: `.spec.${field}`, statusReplicasPath: '.status.replicas' };
  await installCrd(crd);
  const object = await apply('git', widget(`${group}/v1`, namespace, { [field]: 1 }));
  await apply('git', {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: { namespace, name: object.metadata.name },
    spec: { maxReplicas: 5, scaleTargetRef: { ...refOf(object), namespace: undefined } },
  });
  const { changes } = await act(object, { scale: 9 }, { dryRun: true });
  expect(changes[0].forecast.reason).toContain('lowers it to its maximum of 5');
  expect(summary(await act(object, { scale: 3 }))).toEqual([`replace spec.${field} from git`]);
  const scale = await client.request({
    path: ['apis', group, 'v1', 'namespaces', namespace, 'widgets', object.metadata.name, 'scale'],
  });
  expect(scale.body.spec.replicas).toBe(3);

  // Without the right to read the definition, only the usual field can be confirmed.
  const user = await userWith([{ apiGroups: [group], resources: ['*'], verbs: ['*'] }], namespace);
  const outcome = await changeObject(user.client, refOf(object), { change: { scale: 4 } }).catch(
    (error) => error,
  );
  expect(outcome).toMatchObject(field === 'size' ? refusal('Edit that field') : { changes: [{ after: 4 }] });
});

test('a CronJob runs as with kubectl: once for a name, and only as it was reviewed', async () => {
  const spec = {
    suspend: true,
    template: { spec: { restartPolicy: 'Never', containers: [{ name: 'report', image: 'report:1' }] } },
  };
  const cronJob = await apply('git', {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { namespace, name: 'r'.repeat(52) },
    spec: {
      schedule: '0 0 1 1 *',
      suspend: true,
      concurrencyPolicy: 'Forbid',
      jobTemplate: { metadata: { labels: { team: 'shop' }, annotations: { note: 'yearly' } }, spec },
    },
  });
  const run = (body) => runCronJob(client, refOf(cronJob), body);
  const jobs = async () => JSON.parse(await kubectl(['get', 'jobs', '-n', namespace, '-o', 'json'])).items;
  const { digest, warnings } = await run({ dryRun: true });
  expect(warnings).toEqual([expect.stringContaining('suspended')]);
  expect(await jobs()).toEqual([]);

  await Promise.all([1, 2].map(() => run({ name: 'ours', reviewed: digest })));
  await kubectl(['create', 'job', 'theirs', '-n', namespace, `--from=cronjob/${cronJob.metadata.name}`]);
  const [ours, theirs, ...more] = (await jobs()).map(
    ({ metadata: { name, uid, labels, annotations, ownerReferences }, spec: made }) =>
      JSON.parse(
        JSON.stringify({ labels, annotations, ownerReferences, made })
          .replaceAll(uid, '')
          .replaceAll(name, ''),
      ),
  );
  expect([ours, more]).toEqual([theirs, []]);
  expect((await run({ dryRun: true })).warnings[1]).toMatch(/Job ours and Job theirs.*Forbid/);

  await act(cronJob, { images: { report: 'report:2' } });
  await expect(run({ reviewed: digest })).rejects.toMatchObject({ code: 'stale' });
  expect(await jobs()).toHaveLength(2);
});
