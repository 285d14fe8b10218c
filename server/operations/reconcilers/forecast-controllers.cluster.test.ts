import { describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { listObjects } from '#server/cluster/resources/objects.ts';
import { readSourceStatus } from '#server/operations/objects/source.ts';
import { hasControllers, hasHelm, onHelm3 } from '#test/binaries.ts';
import { apply, client, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { edit, live, open } from '#test/editing.ts';
import { installChart } from '#test/helm.ts';
import { configMap, deployment } from '#test/objects.ts';
import { forecastDeletion } from './forecast.ts';
import { readReconcilers } from './reconcilers.ts';

// Each forecast is compared with what the real program then does.

const forecastOf = async (object, change) => (await edit(object, change)).changes[0].forecast;
const chainOf = async (object, as = client) =>
  (await readReconcilers(as, refOf(object))).reconcilers.map(({ ref }) => `${ref.kind} ${ref.name}`);

test.skipIf(!hasHelm)(
  'Helm keeps an addition and restores a deletion. Helm 4 fails on a changed field, and Helm 3 sets it again',
  async () => {
    const namespace = await newNamespace();
    const settings = configMap(namespace, { changed: '1', deleted: '1' });
    const { upgrade } = await installChart(kubeconfig, namespace, [settings]);
    expect(await chainOf(settings)).toEqual(['Helm release shop']);

    expect(await forecastOf(settings, ({ data }) => (data.added = '1'))).toMatchObject({ verdict: 'stays' });
    expect(await forecastOf(settings, ({ data }) => delete data.deleted)).toMatchObject({
      verdict: 'reverted',
      when: 'next-deploy',
    });
    await upgrade();
    expect((await live(settings)).data).toEqual({ added: '1', changed: '1', deleted: '1' });

    expect(await forecastOf(settings, ({ data }) => (data.changed = '2'))).toMatchObject({
      verdict: onHelm3 ? 'reverted' : 'blocks',
      by: 'Helm release shop',
    });
    if (onHelm3) await upgrade();
    else await expect(upgrade()).rejects.toThrow(/conflict with "kadastre-edit"/);
    expect((await live(settings)).data.changed).toBe(onHelm3 ? '1' : '2');
  },
);

describe.skipIf(!hasControllers).concurrent('an autoscaler', () => {
  async function scaled() {
    const namespace = await newNamespace();
    const web = await apply('kubectl', deployment(namespace));
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: web.metadata.name };
    const autoscale = (name, target = scaleTargetRef) =>
      apply('test', {
        apiVersion: 'autoscaling/v2',
        kind: 'HorizontalPodAutoscaler',
        metadata: { namespace, name },
        spec: { scaleTargetRef: target, minReplicas: 2, maxReplicas: 3 },
      });
    return { namespace, web, scaleTargetRef, autoscale };
  }

  // The controller looks every 15 s, so each case gets one look, and they wait together.
  test.for([
    [9, 3],
    [1, 2],
  ])(
    'brings %i replicas to %i, though it owns no field',
    { timeout: 60_000 },
    async ([typed, ends], { expect: check }) => {
      const { web, autoscale } = await scaled();
      await edit(web, ({ spec }) => (spec.replicas = 2));
      await autoscale('load');
      const forecast = await forecastOf(web, ({ spec }) => (spec.replicas = typed));
      check(forecast).toMatchObject({ verdict: 'reverted', by: 'HorizontalPodAutoscaler load', when: 'now' });
      check(forecast.reason).toContain(`of ${ends} `);
      await check.poll(async () => (await live(web)).spec.replicas, { timeout: 45_000 }).toBe(ends);
    },
  );

  test('is found by its target, and is not ruled out for a user who cannot list them', async () => {
    const { namespace, web, scaleTargetRef, autoscale } = await scaled();
    await autoscale('other', { ...scaleTargetRef, kind: 'StatefulSet' });
    expect(await chainOf(web)).toEqual([]);
    expect((await forecastOf(web, ({ spec }) => (spec.replicas = 2))).verdict).toBe('stays');

    const user = await userWith([{ apiGroups: ['apps'], resources: ['*'], verbs: ['*'] }], namespace);
    const { changes } = await (await open(web, user.client)).save(({ spec }) => (spec.replicas = 3));
    expect(changes[0].forecast.verdict).toBe('unknown');
    expect(await chainOf(web, user.client)).toEqual([]);

    await autoscale('load');
    expect(await chainOf(web)).toEqual(['HorizontalPodAutoscaler load']);
  });
});

test.skipIf(!hasControllers).concurrent(
  "a Job replaces its Pod, and a CronJob leaves its Job's edit",
  async ({ expect: check }) => {
    const namespace = await newNamespace();
    // On a Node, the Pod would run to its end and complete the Job.
    const pod = {
      nodeSelector: { pool: 'none' },
      restartPolicy: 'Never',
      containers: [{ name: 'run', image: 'report:1' }],
    };
    await apply('kubectl', {
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { namespace, name: 'report' },
      spec: { schedule: '0 0 1 1 *', jobTemplate: { spec: { template: { spec: pod } } } },
    });
    await kubectl(['-n', namespace, 'create', 'job', 'once', '--from=cronjob/report']);
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { namespace, name: 'once' } };
    const pods = () => listObjects(client, { apiVersion: 'v1', kind: 'Pod' }, { namespace });
    await check.poll(pods).toHaveLength(1);
    const [first] = await pods();
    expect(await chainOf(first)).toEqual(['Job once', 'CronJob report']);

    expect((await forecastOf(job, ({ spec }) => (spec.activeDeadlineSeconds = 900))).verdict).toBe('stays');
    expect((await forecastDeletion(client, first)).verdict).toBe('reverted');
    await kubectl(['-n', namespace, 'delete', 'pod', first.metadata.name, '--wait=false']);
    await check
      .poll(async () => (await pods()).some(({ metadata }) => metadata.uid !== first.metadata.uid), {
        timeout: 40_000,
      })
      .toBe(true);
    expect((await live(job)).spec.activeDeadlineSeconds).toBe(900);
  },
  60_000,
);

test('a user who may not read the Kustomization is still offered the pause, and told the way to Git', async () => {
  const namespace = await newNamespace();
  const labels = {
    'kustomize.toolkit.fluxcd.io/name': 'apps',
    'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
  };
  const settings = await apply('kustomize-controller', configMap(namespace, { mode: 'calm' }, { labels }));
  const user = await userWith([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }], namespace);
  const opened = await open(settings, user.client);
  const { changes } = await opened.save(({ data }) => (data.mode = 'loud'), { dryRun: true });
  expect(changes[0].forecast).toMatchObject({
    verdict: 'unknown',
    preventedBy: expect.stringMatching(/^flux/),
  });
  expect((await readSourceStatus(user.client, refOf(settings))).message).toMatch(
    /^You may not read Kustomization flux-system\/apps.*as a patch/,
  );
});
