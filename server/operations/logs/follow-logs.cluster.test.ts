import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { LogReplica } from '#core/logs/replica.ts';
import { refOf } from '#core/object/identity.ts';
import { LOG_RATE } from '#sandbox/nodes/log-script.ts';
import { mergePatch } from '#sandbox/writes.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { access, apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { startFaultProxy } from '#test/fault-proxy.ts';
import { deployment } from '#test/objects.ts';
import { followLogs } from './follow-logs.ts';

let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

const APP = { name: 'app', image: 'shop/app:1' };
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

function newPod(spec = {}, rate = 1) {
  const metadata = { name: uniqueName('pod'), namespace, annotations: { [LOG_RATE]: String(rate) } };
  return apply('test', { apiVersion: 'v1', kind: 'Pod', metadata, spec: { containers: [APP], ...spec } });
}

/** Does what a page does. */
function open(object, query = {}, as = client) {
  const replica = new LogReplica();
  let subscription;
  const page = {
    acknowledges: true,
    updates: [],
    log: () => replica.snapshot,
    texts: () => replica.snapshot.entries.map(({ text }) => text),
    numbers: () =>
      page
        .texts()
        .flatMap((text) => /#(\d+)/.exec(text)?.[1] ?? [])
        .map(Number),
    notes: () => replica.snapshot.entries.filter(({ note }) => note).map(({ text }) => text),
    acknowledge: () => subscription.acknowledge(),
    cut() {
      subscription.close();
      replica.interrupt(new Failure('unavailable', 'cut'));
    },
    connect() {
      subscription = followLogs(as, { ...refOf(object), ...query, ...replica.resume() }, (update) => {
        page.updates.push(update);
        replica.apply(update);
        if (page.acknowledges) page.acknowledge();
      });
    },
    grows: (by) => eventually(() => page.numbers().length).toBeGreaterThan(page.numbers().length + by),
  };
  page.connect();
  onTestFinished(() => subscription.close());
  return page;
}

const breaksIn = (numbers) =>
  numbers.filter((number, index) => index > 0 && number !== numbers[index - 1] + 1);

test("goes on with no gap or repeat after cuts of the cluster's stream and of the socket, and leaves nothing open", async () => {
  const proxy = await startFaultProxy(access);
  onTestFinished(() => proxy.close());
  const following = { path: /\/log\?.*follow/ };
  const page = open(await newPod({}, 2500), {}, proxy.client);
  for (const cut of [() => proxy.cutOpen(following), () => (page.cut(), page.connect())]) {
    await eventually(() => proxy.countOpen(following)).toBe(1);
    await page.grows(300);
    cut();
    await page.grows(1500);
  }
  expect(proxy.seen(following).length).toBeGreaterThan(1);
  expect([breaksIn(page.numbers()), page.notes()]).toEqual([[], []]);
  page.cut();
  await eventually(() => proxy.countOpen()).toBe(0);
});

test('sends nothing to a page that is behind, tells it so, and then sends all that it missed, in updates of a bounded size', async () => {
  const page = open(await newPod({}, 10_000));
  await page.grows(0);
  page.acknowledges = false;
  await page.grows(0);
  const sent = page.updates.length;
  await sleep(1500);
  expect(page.updates).toHaveLength(sent);
  const slowly = () => (page.acknowledge(), page.log());
  await expect
    .poll(slowly, { interval: 300, timeout: 30_000 })
    .toMatchObject({ state: 'live', behind: true });
  page.acknowledges = true;
  page.acknowledge();
  await page.grows(15_000);
  expect(breaksIn(page.numbers())).toEqual([]);
  expect(Math.max(...page.updates.map((update) => JSON.stringify(update).length))).toBeLessThan(1_000_000);
});

test("merges a workload's Pods by time, and takes in a new one", async () => {
  const workload = await apply('test', deployment(namespace, [APP], { paused: false, replicas: 2 }));
  const page = open(workload);
  const pods = () => new Set(page.log().entries.map(({ source }) => source.pod)).size;
  await eventually(pods).toBe(2);
  await mergePatch(client, workload, { spec: { replicas: 3 } }, { manager: 'test' });
  await eventually(pods).toBe(3);
  const times = page.log().entries.map(({ time }) => time);
  expect(times).toEqual(times.toSorted());
});

test("a CronJob's log is that of its own Jobs", async () => {
  const run = (...args) => kubectl(['-n', namespace, 'create', ...args]);
  await run('cronjob', 'report', '--image=shop/report:1', '--schedule=0 0 29 2 *');
  await run('job', 'stranger', '--image=shop/report:1');
  await run('job', 'by-hand', '--from=cronjob/report');
  const page = open({ apiVersion: 'batch/v1', kind: 'CronJob', metadata: { namespace, name: 'report' } });
  await eventually(page.texts).toContain('INFO  done');
  expect(page.log().scope.pods).toEqual([expect.stringMatching(/^by-hand-/)]);
});

test('a restart during a cut loses no last words, and "previous" has that run alone', async () => {
  const pod = await newPod();
  const page = open(pod);
  await page.grows(0);
  page.cut();
  const { startedAt } = JSON.parse(
    await kubectl(['-n', namespace, 'get', 'pod', pod.metadata.name, '-ojson']),
  ).status.containerStatuses[0].state.running;
  const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
  const restarted = {
    ...APP,
    imageID: '',
    ready: true,
    restartCount: 1,
    lastState: { terminated: { startedAt, finishedAt: inSeconds(1), exitCode: 137, reason: 'OOMKilled' } },
    state: { running: { startedAt: inSeconds(2) } },
  };
  await mergePatch(
    client,
    pod,
    { status: { containerStatuses: [restarted] } },
    { manager: 'kubelet', subresource: 'status' },
  );
  page.connect();
  await eventually(() => page.texts().join('\n')).toMatch(
    /99% of the limit\nThe container restarted.*\n\[simulated\]/,
  );
  expect(page.notes()).toEqual(['The container restarted (OOMKilled, exit code 137).']);

  const previous = open(pod, { previous: true });
  await eventually(() => previous.log().state).toBe('live');
  expect(previous.texts()).toEqual(page.texts().slice(0, page.texts().indexOf(page.notes()[0])));
});

test('shows an init container, says why another has no log, and reads it once it starts', async () => {
  const pod = await newPod({
    initContainers: [{ ...APP, name: 'setup' }],
    containers: [{ ...APP, image: 'shop/app:missing' }],
  });
  const page = open(pod);
  const absent = () => page.log().scope?.sources.find(({ container }) => container === 'app').absent;
  await eventually(absent).toBe('Not started (ImagePullBackOff)');
  await eventually(page.texts).toContain('INFO  done');
  await kubectl(['-n', namespace, 'set', 'image', `pod/${pod.metadata.name}`, `app=${APP.image}`]);
  await eventually(() => page.log().entries.map(({ source }) => source.container)).toContain('app');
});

test('needs only to get the Pod and its log, and names the right that is missing', async () => {
  const pod = await newPod();
  await open(pod).grows(0);
  const mayGet = async (...resources) =>
    (await userWith([{ apiGroups: [''], resources, verbs: ['get'] }], namespace)).client;
  await eventually(open(pod, {}, await mayGet('pods', 'pods/log')).texts).toContain('Starting');
  const refused = open(pod, {}, await mayGet('pods'));
  await eventually(() => refused.log().scope?.sources[0].error).toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining('pods/log'),
  });
});
