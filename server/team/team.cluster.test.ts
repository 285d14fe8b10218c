import { once } from 'node:events';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { refOf } from '#core/object/identity.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { access, apply, client, kubeconfig, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { makeRepository } from '#test/git.ts';
import { podEnvironment, startReplica } from '#test/team.ts';

const namespace = await newNamespace();
const READ = ['get', 'list', 'watch'];
const rule = (resource, verbs) => ({ apiGroups: ['', 'batch'], resources: [resource], verbs });
const [operator, viewer, leaver] = await Promise.all([
  userWith([rule('cronjobs', [...READ, 'patch']), rule('podtemplates', READ)], namespace),
  userWith([rule('cronjobs', READ)], namespace),
  userWith([], namespace),
]);

// Each replica has the administrator's credential within reach: one in its kubeconfig, the other as a Pod's.
const folder = await mkdtemp(join(dirname(kubeconfig), 'team-'));
const tempting = JSON.parse(await readFile(kubeconfig, 'utf8'));
Object.assign(tempting.users[0].user, { as: 'root', 'as-groups': ['system:masters'] });
await writeFile(join(folder, 'kubeconfig'), JSON.stringify(tempting));
await writeFile(join(folder, 'token'), access.token);
await writeFile(join(folder, 'ca.crt'), access.certificateAuthority);
const [outside, inPod] = await Promise.all([
  startReplica(['--team', '--shutdown-delay=2'], { KUBECONFIG: join(folder, 'kubeconfig') }),
  startReplica(['--team', '--base-path=/tools/kadastre'], podEnvironment(folder)),
]);
afterAll(() => Promise.all([outside.stop(), inPod.stop()]));

// The cluster takes ten seconds to notice a revocation, so this starts ahead of its test.
const leaving = new WebSocket(`${outside.url}api/v1/socket`, 'kadastre.v1', {
  headers: { authorization: `Bearer ${leaver.token}` },
});
await once(leaving, 'open');
const left = once(leaving, 'close');
await kubectl(['delete', 'serviceaccount', '-n', namespace, leaver.name.split(':').at(-1)]);

const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } };
async function cronJob(name) {
  const spec = { schedule: '@yearly', jobTemplate: { spec: { template } } };
  return refOf(
    await apply('test', { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { namespace, name }, spec }),
  );
}
const isSuspended = async (ref) => (await getObject(client, ref)).spec.suspend;

/** The token comes in a header, as from a proxy. */
async function openTab(replica, token) {
  const headers = { authorization: `Bearer ${token}` };
  const socket = new WebSocket(`${replica.url}api/v1/socket`, ['kadastre.v1', 'bearer.'], { headers });
  onTestFinished(() => socket.terminate());
  const tab = { received: '', closed: new Promise((resolve) => socket.on('close', resolve)) };
  socket.on('message', (data: Buffer) => {
    tab.received += data.toString();
    socket.send(JSON.stringify({ type: 'ack', id: 1 }));
  });
  await once(socket, 'open');
  const query = { context: replica.context, apiVersion: 'v1', kind: 'PodTemplate', namespace };
  socket.send(JSON.stringify({ type: 'subscribe', id: 1, topic: 'list', query }));
  return tab;
}

test.for([
  ['with a kubeconfig', outside],
  ['in a Pod', inPod],
])("%s, a request has its own token's rights and no others", async ([, replica]) => {
  const query = { apiVersion: 'v1', kind: 'ServiceAccount', namespace, name: 'default' };
  for (const token of ['', 'junk', `${viewer.token}x`]) {
    expect((await replica.ask(token)).status).toBe(401);
    expect((await replica.ask(token, '/object', { query })).status).toBe(401);
    await expect(openTab(replica, token)).rejects.toThrow('401');
  }
  expect((await replica.ask(access.token, '/object', { query })).status).toBe(200);
  expect((await replica.ask(viewer.token, '/object', { query })).status).toBe(403);
  const headers = { 'impersonate-user': 'root', 'impersonate-group': 'system:masters' };
  expect((await replica.ask(viewer.token, '', { headers })).body.user).toBe(viewer.name);
});

test('Git is off, as the server has no identity there', async () => {
  const { url, folder: clone } = makeRepository();
  const listed = await outside.ask(access.token, '/repositories');
  expect(listed.body).toEqual({ enabled: false, connections: [] });
  for (const [path, body] of [
    ['/repositories/connect', { url, clone }],
    ['/repositories/remove', { url }],
  ]) {
    const { status, body: reply } = await outside.ask(access.token, path, { body });
    expect([status, reply.error.message]).toEqual([403, expect.stringContaining('no Git identity')]);
  }
});

test('behind a proxy that adds the token, another site still gets nothing', async () => {
  const ask = (headers) =>
    inPod.ask('', '', { headers: { 'x-forwarded-access-token': viewer.token, ...headers } });
  expect((await ask({ 'sec-fetch-site': 'same-origin' })).body.user).toBe(viewer.name);
  expect((await ask({ origin: 'https://other.test' })).status).toBe(403);
  for (const site of ['cross-site', 'same-site'])
    expect((await ask({ 'sec-fetch-site': site })).status).toBe(403);
});

test('a pause through one replica names its user, outlasts its end, and is resumed through the other', async () => {
  const query = await cronJob('report');
  expect((await outside.ask(viewer.token, '/object/pause', { query, body: {} })).status).toBe(403);
  expect((await outside.ask(operator.token, '/object/pause', { query, body: { for: '1s' } })).status).toBe(
    200,
  );

  const seen = async () =>
    (await inPod.ask(viewer.token, '/object/reconcilers', { query })).body.switches[0].pause;
  // A dashboard of one's own would have ended it within a second.
  await expect.poll(async () => Date.now() - Date.parse((await seen()).until)).toBeGreaterThan(2500);
  expect(await seen()).toMatchObject({ by: operator.name, overdue: true });

  expect((await inPod.ask(viewer.token, '/object/resume', { query, body: {} })).status).toBe(403);
  expect(await isSuspended(query)).toBe(true);
  expect((await inPod.ask(operator.token, '/object/resume', { query, body: {} })).status).toBe(200);
  expect(await isSuspended(query)).toBe(false);
});

test("one user's 50 tabs share a watch, which serves nobody else", async () => {
  await apply('test', {
    apiVersion: 'v1',
    kind: 'PodTemplate',
    metadata: { namespace, name: 'private' },
    template,
  });
  const gauge =
    /^apiserver_longrunning_requests\{.*resource="podtemplates",scope="namespace".*"WATCH".*\} (\d+)$/m;
  const watches = async () => Number(gauge.exec(await kubectl(['get', '--raw', '/metrics']))?.[1]);

  const tabs = await Promise.all(Array.from({ length: 50 }, () => openTab(inPod, operator.token)));
  await expect
    .poll(() => tabs.every(({ received }) => /private/.test(received) && /"live"/.test(received)))
    .toBe(true);
  expect(await watches()).toBe(1);

  const refused = await openTab(inPod, viewer.token);
  await expect.poll(() => refused.received).toContain('"forbidden"');
  expect(refused.received).not.toContain('private');

  await openTab(inPod, access.token);
  await expect.poll(watches).toBe(2);
  expect(await inPod.metrics()).toContain('\nkadastre_sockets 52\n');
});

test('the log names users and the metrics do not, and neither holds a token', async () => {
  await inPod.ask(viewer.token, '/made-up-path');
  await inPod.ask(viewer.token, '/discovery');
  await expect
    .poll(inPod.log)
    .toContainEqual(
      expect.objectContaining({ level: 'info', route: 'GET /discovery', status: 200, user: viewer.name }),
    );
  const metrics = await inPod.metrics();
  expect(metrics).toContain('kadastre_request_duration_seconds_count{route="GET /discovery",status="200"} 1');
  expect(metrics).not.toMatch(/serviceaccount|made-up/);
  expect(metrics + inPod.output.stderr).not.toContain(viewer.token);
  expect(await inPod.probe('/metrics')).toBe(404);
});

test('a socket ends once its token is revoked', async () => {
  await expect.poll(async () => (await outside.ask(leaver.token)).status).toBe(401);
  expect((await left)[0]).toBe(1008);
});

test('on SIGTERM readiness fails first, then tabs are sent away, and a write under way finishes', async () => {
  const query = await cronJob('backup');
  const tab = await openTab(outside, operator.token);
  const headers = { authorization: `Bearer ${operator.token}`, expect: '100-continue' };
  const write = request(outside.urlOf('/object/pause', query), { method: 'POST', headers });
  await once(write, 'continue');
  expect(await outside.probe('/readyz')).toBe(200);

  outside.child.kill('SIGTERM');
  await expect.poll(() => outside.probe('/readyz')).toBe(503);
  expect(await tab.closed).toBe(1012);

  const [response] = await once(write.end('{}'), 'response');
  expect(response.statusCode).toBe(200);
  expect(await isSuspended(query)).toBe(true);
  expect((await outside.ended).status).toBe(0);
  expect(outside.log().at(-1).msg).toBe('stopped');
});
