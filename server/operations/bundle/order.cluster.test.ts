import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasControllers, hasHelm } from '#test/binaries.ts';
import { filesOf, outcomeOf, runBundle } from '#test/bundles.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { access, client, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { helmIn } from '#test/helm.ts';
import { configMap, widgetCrd } from '#test/objects.ts';
import { applyBundle } from './apply.ts';

const RBAC = 'rbac.authorization.k8s.io';
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});
const map = (name, annotations = {}) => configMap(namespace, {}, { name, annotations });
const wave = (number) => ({ 'argocd.argoproj.io/sync-wave': String(number) });
const job = (name, annotations = {}, spec = {}, image = 'task:1') => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, annotations },
  spec: { ...spec, template: { spec: { restartPolicy: 'Never', containers: [{ name: 'task', image }] } } },
});

/** A client that notes when each write starts and ends. */
function recording(inner) {
  const log = [];
  async function request(sent) {
    if (sent.method !== 'PATCH') return inner.request(sent);
    log.push(`send ${sent.path.at(-1)}`);
    return inner.request(sent).finally(() => log.push(`done ${sent.path.at(-1)}`));
  }
  return { log, client: { ...inner, request } };
}

test("a namespace's admin plans and applies a binding with its Role, and a token with its account", async () => {
  const rules = [
    { apiGroups: [RBAC], resources: ['roles', 'rolebindings'], verbs: ['get', 'create', 'patch'] },
    { apiGroups: [''], resources: ['*'], verbs: ['*'] },
  ];
  const { log, client: admin } = recording((await userWith(rules, namespace)).client);
  const object = (apiVersion, kind, name, rest = {}) => ({ apiVersion, kind, metadata: { name }, ...rest });
  const objects = [
    object(`${RBAC}/v1`, 'RoleBinding', 'binding', {
      roleRef: { apiGroup: RBAC, kind: 'Role', name: 'role' },
    }),
    object('v1', 'Secret', 'token', {
      type: 'kubernetes.io/service-account-token',
      metadata: { name: 'token', annotations: { 'kubernetes.io/service-account.name': 'account' } },
    }),
    object(`${RBAC}/v1`, 'Role', 'role', {
      rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }],
    }),
    object('v1', 'ServiceAccount', 'account'),
  ];
  expect(await runBundle(admin, objects, { dryRun: true })).toMatchObject({
    ok: true,
    of: { binding: { result: 'unchecked', message: 'Its role comes first.' } },
  });
  expect((await runBundle(admin, objects.slice(0, 1), { dryRun: true })).results.binding).toBe('failed');
  log.length = 0;
  expect((await runBundle(admin, objects)).message).toBe('4 created.');
  expect(log.slice(0, 4).toSorted()).toEqual(['done account', 'done role', 'send account', 'send role']);
});

describe.skipIf(!hasControllers)('a Job', () => {
  test.each([
    ['wave', () => wave(1)],
    ['named', () => ({ 'config.kubernetes.io/depends-on': `batch/namespaces/${namespace}/Job/named` })],
  ])('that fails after it started stops what follows (%s)', async (name, after) => {
    const objects = [job(name, {}, {}, 'task:missing'), map(`after-${name}`, after())];
    const outcome = await runBundle(client, objects, { namespace }, async (event) => {
      if (!event.objects?.[0].message?.startsWith('Running.')) return;
      await kubectl(['-n', namespace, 'patch', 'job', name, '-p', '{"spec":{"activeDeadlineSeconds":1}}']);
    });
    expect(outcome).toMatchObject({ ok: false, results: { [name]: 'failed', [`after-${name}`]: 'skipped' } });
    expect(outcome.of[name].message).toMatch(/deadline/i);
  });

  test('that is deleted the moment it completes counts as completed', async () => {
    const brief = job('brief', {}, { ttlSecondsAfterFinished: 0 });
    const isThere = () => kubectl(['-n', namespace, 'get', 'job/brief', '--ignore-not-found']);
    async function request(sent) {
      const reply = await client.request(sent);
      if (sent.method === 'PATCH') await expect.poll(isThere, { timeout: 30_000 }).toBe('');
      return reply;
    }
    const outcome = await runBundle({ ...client, request }, [brief, map('next', wave(1))], { namespace });
    expect(outcome).toMatchObject({ ok: true, results: { brief: 'created', next: 'created' } });
  });
});

test.skipIf(!hasHelm || !hasControllers)("a chart's hooks run in Helm's own order", async () => {
  const hook = (events, weight = 0) => ({ 'helm.sh/hook': events, 'helm.sh/hook-weight': String(weight) });
  const plain = (name, annotations) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, annotations },
  });
  const [theirs, ours] = await Promise.all([newNamespace(), newNamespace()]);
  const { home, helm } = await helmIn(kubeconfig, theirs);
  await mkdir(join(home, 'chart/templates'), { recursive: true });
  await writeFile(join(home, 'chart/Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0');
  const [{ text }] = filesOf([
    job('uninstall', hook('pre-delete')),
    job('check', hook('test')),
    plain('last', hook('post-install')),
    plain('main', {}),
    job('seed', hook('pre-install', 10)),
    job('migrate', hook('pre-install,pre-rollback', 10)),
    plain('settings', hook('pre-install', 9)),
  ]);
  await writeFile(join(home, 'chart/templates/all.yaml'), text);
  const { stdout } = await helm(['template', 'shop', join(home, 'chart')]);
  const [outcome] = await Promise.all([
    outcomeOf(applyBundle(client, [{ name: 'stdin', text: stdout }], { namespace: ours })),
    helm(['install', 'shop', join(home, 'chart')]),
  ]);
  // All kinds share etcd's counter, and a Job's last write is its completion.
  async function history(where) {
    const { items } = JSON.parse(await kubectl(['-n', where, 'get', 'jobs,configmaps', '-o', 'json']));
    return items
      .toSorted((a, b) => a.metadata.resourceVersion - b.metadata.resourceVersion)
      .map(({ metadata }) => metadata.name)
      .filter((name) => name !== 'kube-root-ca.crt');
  }
  expect(await history(theirs)).toEqual(['settings', 'migrate', 'seed', 'main', 'last']);
  expect(await history(ours)).toEqual(await history(theirs));
  expect(outcome.ok).toBe(true);
  expect(outcome.of.uninstall).toMatchObject({
    result: 'skipped',
    notes: [expect.stringMatching(/pre-delete/)],
  });
});

test("Argo CD's hooks go around all waves, and generateName gives each a name", async () => {
  const hook = (type, more = {}) => ({ 'argocd.argoproj.io/hook': type, ...more });
  const generated = {
    ...map(),
    metadata: { namespace, generateName: 'pre-', annotations: hook('PreSync', wave(5)) },
  };
  const { log, client: spy } = recording(client);
  const objects = [
    map('post', hook('PostSync', wave(-9))),
    map('sync', wave(-1)),
    map('fail', hook('SyncFail')),
  ];
  expect((await runBundle(spy, [...objects, generated])).message).toBe('3 created, 1 skipped.');
  expect(log.filter((line) => line.startsWith('send')).join()).toMatch(
    /^send pre-\w{5},send sync,send post$/,
  );
});

describe('faults', () => {
  async function proxyWith(...fault) {
    const proxy = await startFaultProxy(access);
    onTestFinished(() => proxy.close());
    proxy.inject(...fault);
    return proxy;
  }

  test('the time limit ends a write that hangs, which is then unconfirmed', async () => {
    const proxy = await proxyWith(WRITE, 'hold-reply');
    const deadline = new AbortController();
    const timer = vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(deadline.signal);
    onTestFinished(() => timer.mockRestore());
    const running = runBundle(proxy.client, [map('hung'), map('unsent', wave(1))]);
    await expect.poll(proxy.countHeld, { timeout: 30_000 }).toBe(1);
    deadline.abort();
    const outcome = await running;
    expect(outcome).toMatchObject({ ok: false, results: { hung: 'unconfirmed', unsent: 'skipped' } });
    expect(outcome.of.hung.message).toMatch(/had not answered when the time was up/);
    expect((await live(map('hung'))).kind).toBe('ConfigMap');
  });

  test('a write whose reply was lost is reported as what it did', async () => {
    const proxy = await proxyWith(WRITE, 'drop-reply', 1);
    expect(await runBundle(proxy.client, [map('lost')])).toMatchObject({
      ok: true,
      results: { lost: 'created' },
    });
  });

  test.each([
    ['by a watch alone', /never/, false],
    ['by reading it, if the watch is refused', /watch=true/, true],
  ])('a new CRD is seen to be established, or to have lost its names, %s', async (_, path, isRead) => {
    const proxy = await proxyWith({ path }, { status: 403 });
    const group = `${uniqueName('names')}.test`;
    const [first, rival] = [widgetCrd(group), widgetCrd(group)];
    rival.metadata.name = `rivals.${group}`;
    rival.spec.names.plural = 'rivals';
    onTestFinished(() => kubectl(['delete', 'crd', '--wait=false', `widgets.${group}`, `rivals.${group}`]));

    expect(await runBundle(proxy.client, [first])).toMatchObject({ ok: true });
    const [outcome] = (await runBundle(proxy.client, [rival])).objects;
    expect(outcome).toMatchObject({ result: 'failed', message: expect.stringMatching(/already in use/) });
    // Each was read once before its apply.
    expect(proxy.seen({ method: 'GET', path: /customresourcedefinitions\// }).length > 2).toBe(isRead);
  });

  test('a run keeps pace with a slow reader', async () => {
    const { log, client: spy } = recording(client);
    const objects = Array.from({ length: 120 }, (_, index) => map(`many-${index}`));
    let lead = 0;
    await runBundle(spy, objects, { dryRun: true }, async (_, progress) => {
      const read = [...progress.objects.values()].filter(({ result }) => result).length;
      lead = Math.max(lead, log.length / 2 - read);
      if (read < 2) await runBundle(client, objects, { dryRun: true });
    });
    expect(lead).toBeLessThan(80);
  });
});
