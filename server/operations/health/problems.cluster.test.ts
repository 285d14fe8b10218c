import { expect, onTestFinished, test, vi } from 'vitest';
import { Replica } from '#core/list/replica.ts';
import { followList } from '#server/operations/lists/follow-list.ts';
import { hasControllers } from '#test/binaries.ts';
import { runCli } from '#test/cli.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { access, apply, client, installCrd, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';
import { followProblems } from './follow-problems.ts';
import { readProblems } from './problems.ts';

const PATIENT = { timeout: 40_000, interval: 250 };

function app(namespace, name, container = {}, podSpec = {}, replicas = 1) {
  const made = deployment(namespace, [{ name: 'web', image: 'shop/web:1', ...container }], {
    paused: false,
    replicas,
  });
  Object.assign(made.spec.template.spec, podSpec);
  return { ...made, metadata: { namespace, name } };
}

function follow(as, namespace) {
  const updates = [];
  const subscription = followProblems(as, { namespace }, (update) => {
    updates.push(update);
    setImmediate(() => subscription.acknowledge());
  });
  onTestFinished(() => subscription.close());
  return { updates, latest: () => updates.at(-1), close: () => subscription.close() };
}

const causes = (report) =>
  Object.fromEntries(
    (report?.problems ?? []).map(({ object, message }) => [`${object.kind} ${object.name}`, message]),
  );

async function brokenWidget(namespace) {
  const group = `${uniqueName('health')}.example.org`;
  await installCrd(widgetCrd(group));
  onTestFinished(() => kubectl(['delete', 'crd', `widgets.${group}`, '--wait=false']));
  const made = await apply('test', widget(`${group}/v1`, namespace, {}));
  const { name } = made.metadata;
  const setReady = (status) => {
    const patch = JSON.stringify({
      status: { conditions: [{ type: 'Ready', status, reason: 'Disk', message: 'disk is full' }] },
    });
    return kubectl([
      '-n',
      namespace,
      'patch',
      `widgets.${group}`,
      name,
      '--subresource=status',
      '--type=merge',
      '-p',
      patch,
    ]);
  };
  await setReady('False');
  return { name, group, setReady };
}

test.skipIf(!hasControllers)(
  'names the cause for each workload, live and in the command',
  async () => {
    const [namespace, full] = [await newNamespace(), await newNamespace()];
    const live = follow(client, namespace);
    await apply('test', {
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { namespace: full, name: 'none' },
      spec: { hard: { pods: '0' } },
    });
    const { selector, template } = app(full, 'db').spec;
    const gated = app(namespace, 'gated', {}, { schedulingGates: [{ name: 'example.org/gate' }] });
    const objects = [
      app(namespace, 'fine'),
      app(namespace, 'idle', { image: 'shop/web:crash' }, {}, 0),
      app(namespace, 'hungry', { image: 'shop/web:oom', resources: { limits: { memory: '256Mi' } } }, {}, 2),
      app(namespace, 'typo', { image: 'shop/missing:1' }),
      app(namespace, 'env', { envFrom: [{ secretRef: { name: 'keys' } }] }),
      app(
        namespace,
        'mount',
        { volumeMounts: [{ name: 'conf', mountPath: '/conf' }] },
        { volumes: [{ name: 'conf', configMap: { name: 'conf' } }] },
      ),
      app(namespace, 'dead', { image: 'shop/web:unhealthy', livenessProbe: { httpGet: { port: 80 } } }),
      app(namespace, 'huge', { resources: { requests: { cpu: '5000' } } }),
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { namespace, name: 'data' },
        spec: {
          storageClassName: 'nonesuch',
          accessModes: ['ReadWriteOnce'],
          resources: { requests: { storage: '1Gi' } },
        },
      },
      { ...gated, spec: { ...gated.spec, progressDeadlineSeconds: 1 } },
      {
        apiVersion: 'batch/v1',
        kind: 'Job',
        metadata: { namespace, name: 'late' },
        spec: {
          activeDeadlineSeconds: 1,
          template: { spec: { ...gated.spec.template.spec, restartPolicy: 'Never' } },
        },
      },
      app(full, 'api'),
      {
        apiVersion: 'apps/v1',
        kind: 'StatefulSet',
        metadata: { namespace: full, name: 'db' },
        spec: { serviceName: 'db', selector, template },
      },
    ];
    await Promise.all(objects.map((object) => apply('test', object)));

    const expected = {
      'Deployment hungry': 'web was killed for using over 256Mi.',
      'Deployment typo': 'web cannot pull shop/missing:1.',
      'Deployment env': 'web needs Secret keys, which does not exist.',
      'Deployment mount': 'It needs ConfigMap conf, which does not exist.',
      'Deployment dead': expect.stringMatching(/^web was restarted for failing its liveness probe: .*503\.$/),
      'Deployment huge': expect.stringMatching(/^0 of \d+ Nodes fit: .*lacks? CPU/),
      'Deployment gated': expect.stringContaining('Its rollout has passed its deadline'),
      'Job late': 'Job late was stopped at its deadline.',
      'PersistentVolumeClaim data': expect.stringContaining('"nonesuch" not found'),
    };
    await expect.poll(() => causes(live.latest()), PATIENT).toEqual(expected);
    const quota = expect.stringMatching(/^The quota none refuses its Pods: requested: pods=1/);
    await expect
      .poll(async () => causes(await readProblems(client, { namespace: full })), {
        ...PATIENT,
        interval: 1000,
      })
      .toEqual({ 'Deployment api': quota, 'StatefulSet db': quota });

    const json = await runCli(['problems', '-n', namespace, '-o', 'json']);
    expect(json.status).toBe(0);
    expect(causes(JSON.parse(json.stdout))).toEqual(expected);
    expect((await runCli(['problems', '-n', namespace])).stdout).toMatch(
      /hungry +Crashing +2 of 2 .* over 256Mi/,
    );
    await kubectl(['delete', 'namespace', namespace, full, '--wait=false']);
  },
  120_000,
);

test.skipIf(!hasControllers)(
  'marks a row whose counts are full while its new Pod crashes, until it is mended',
  async () => {
    const namespace = await newNamespace();
    const good = app(namespace, 'shop', {}, {}, 2);
    await apply('test', good);
    let row;
    const query = { context: client.context, apiVersion: 'apps/v1', kind: 'Deployment', namespace };
    const list = followList(client, query, ({ rows }) => {
      row = rows[0] ?? row;
      list.acknowledge();
    });
    onTestFinished(() => list.close());
    const live = follow(client, namespace);
    const shown = () => [row?.cells[1], row?.health?.label];
    await expect.poll(shown, PATIENT).toEqual(['2/2', undefined]);
    expect(live.updates.flatMap(({ problems }) => problems)).toEqual([]);

    const bad = structuredClone(good);
    bad.spec.template.spec.containers[0].image = 'shop/web:crash';
    await apply('test', bad);
    await expect.poll(shown, PATIENT).toEqual(['2/2', 'Crashing']);
    await expect
      .poll(() => live.latest().problems)
      .toMatchObject([
        {
          pods: { affected: 1, total: 3 },
          steps: [
            { type: 'logs', previous: true },
            { type: 'rollback', object: { name: 'shop' } },
          ],
        },
      ]);

    await apply('test', good);
    await expect.poll(shown, PATIENT).toEqual(['2/2', undefined]);
  },
  120_000,
);

test.skipIf(!hasControllers)(
  'finds a crash behind full counts before the list of all Pods arrives',
  async () => {
    const namespace = await newNamespace();
    await apply('test', app(namespace, 'shop'));
    await kubectl(['-n', namespace, 'rollout', 'status', 'deploy/shop']);
    await kubectl(['-n', namespace, 'set', 'image', 'deploy/shop', 'web=shop/web:crash']);
    await expect
      .poll(async () => (await readProblems(client, { namespace })).problems, PATIENT)
      .toHaveLength(1);
    // These lack Pods too, so that many requests are under way at once.
    for (let made = 0; made < 6; made++) await apply('test', deployment(namespace));
    const proxy = await startFaultProxy(access);
    onTestFinished(() => proxy.close());
    proxy.inject({ path: /\/(pods|replicasets)\?(?!.*labelSelector)/ }, 'hang');
    const warn = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => warn.mockRestore());

    await expect.poll(follow(proxy.client, namespace).latest, PATIENT).toMatchObject({
      status: { state: 'loading' },
      problems: [{ object: { name: 'shop' }, label: 'Crashing' }],
    });
    expect(warn).not.toHaveBeenCalled();
    await kubectl(['delete', 'namespace', namespace, '--wait=false']);
  },
  120_000,
);

test('a list says when its marks lack the Pods, and no longer once they can be read', async () => {
  const namespace = await newNamespace();
  await apply('test', deployment(namespace));
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  const mend = proxy.inject({ path: /\/pods\?/ }, 'cut');
  const replica = new Replica();
  const query = { context: client.context, apiVersion: 'apps/v1', kind: 'Deployment', namespace };
  const list = followList(proxy.client, query, (update) => {
    replica.apply(update);
    list.acknowledge();
  });
  onTestFinished(() => list.close());
  const gap = () => replica.snapshot.healthGap;
  await expect.poll(gap, PATIENT).toBe('Could not read Pods, so a row with no mark may be unhealthy.');
  mend();
  await expect.poll(gap, PATIENT).toBe('');
}, 90_000);

test('judges a custom resource by its conditions, and tells a user of one namespace what was not read', async () => {
  const namespace = await newNamespace();
  const { name, group, setReady } = await brokenWidget(namespace);
  const user = await userWith(
    [{ apiGroups: [group], resources: ['widgets'], verbs: ['list', 'watch'] }],
    namespace,
  );

  const report = await readProblems(user.client, { namespace });
  expect(causes(report)).toEqual({ [`Widget ${name}`]: 'disk is full.' });
  expect(report.unread).toContainEqual(expect.objectContaining({ what: 'Pod', forbidden: true }));
  await expect(readProblems(user.client, {})).rejects.toMatchObject({ code: 'forbidden' });
  await expect(readProblems(client, { namespace: 'no-such-namespace' })).rejects.toMatchObject({
    code: 'not-found',
  });

  const live = follow(user.client, namespace);
  await expect.poll(live.latest, PATIENT).toMatchObject({ total: 1, status: { state: 'live' } });
  expect(live.latest().unread.map(({ what }) => what)).toContain('Pod');
  await setReady('True');
  await expect.poll(live.latest, PATIENT).toMatchObject({ problems: [] });
}, 90_000);

test('shares its watches, ends them with the last reader, and is not live while Pods cannot be read', async () => {
  const namespace = await newNamespace();
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  const mend = proxy.inject({ path: /\/pods\?/ }, 'cut');
  const [first, second] = [follow(proxy.client, namespace), follow(proxy.client, namespace)];
  await expect.poll(first.latest, PATIENT).toMatchObject({
    unread: expect.arrayContaining([expect.objectContaining({ what: 'Pod', forbidden: false })]),
  });
  expect(first.updates.map(({ status }) => status.state)).not.toContain('live');

  mend();
  await expect.poll(() => second.latest()?.status.state, PATIENT).toBe('live');
  await expect.poll(() => proxy.countOpen({ path: /\/pods\?.*watch=true/ })).toBe(1);
  first.close();
  second.close();
  await expect.poll(() => proxy.countOpen({ path: /watch=true/ })).toBe(0);
}, 90_000);

test('a failing application is a problem where it deploys, and hidden from the user of one namespace', async () => {
  const [home, target, other] = await Promise.all([newNamespace(), newNamespace(), newNamespace()]);
  const flux = await deployFromGit(client, home, [configMap(target, { a: '1' })]);
  const [there, here] = [follow(client, target), follow(client, home)];
  await expect.poll(() => there.latest()?.status.state, PATIENT).toBe('live');
  await expect(flux.commit([configMap(target, { 'no key': '1' })])).rejects.toThrow('no key');

  const failing = ['Kustomization apps'];
  const found = async (as, namespace) => Object.keys(causes(await readProblems(as, { namespace })));
  for (const { latest } of [there, here])
    await expect.poll(() => Object.keys(causes(latest())), PATIENT).toEqual(failing);
  expect([await found(client, target), await found(client, other)]).toEqual([failing, []]);
  const user = await userWith([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }], target);
  expect(await readProblems(user.client, { namespace: target })).toEqual({ problems: [], unread: [] });

  await flux.commit([configMap(target, { a: '2' })]);
  await expect.poll(() => causes(there.latest()), PATIENT).toEqual({});
});
