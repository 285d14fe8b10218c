import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { followList } from '#server/operations/lists/follow-list.ts';
import { access, apply, newNamespace } from '#test/cluster.ts';
import { configMap } from '#test/objects.ts';
import { connectProxy } from '#test/proxies.ts';
import { folderWith } from '#test/stub-server.ts';
import { openContexts } from './contexts.ts';
import { followKubeconfig } from './follow-kubeconfig.ts';

const { server, token, certificateAuthority } = access;

/** A context for each key, with these additions to its cluster. The first is the current one. */
function kubeconfig(clusters: Record<string, object>) {
  const names = Object.keys(clusters);
  const reach = { server, 'certificate-authority-data': btoa(certificateAuthority) };
  return JSON.stringify({
    'current-context': names[0],
    clusters: names.map((name) => ({ name, cluster: { ...reach, ...clusters[name] } })),
    users: [{ name: 'me', user: { token } }],
    contexts: names.map((name) => ({ name, context: { cluster: name, user: 'me' } })),
  });
}

function follow(clusters) {
  const file = join(folderWith({ config: kubeconfig(clusters) }), 'config');
  const later = join(dirname(file), 'later', 'config');
  vi.stubEnv('KUBECONFIG', [file, later].join(delimiter));
  const contexts = openContexts();
  const said = [];
  onTestFinished(followKubeconfig(contexts, (line) => said.push(line), 10));
  function replace(next) {
    writeFileSync(`${file}.new`, kubeconfig(next));
    renameSync(`${file}.new`, file);
  }
  return { file, later, contexts, said, replace, names: () => contexts.list().map(({ name }) => name) };
}

function openList(client, namespace) {
  const seen = { names: [], status: undefined };
  const query = { context: client.context, apiVersion: 'v1', kind: 'ConfigMap', namespace };
  const subscription = followList(client, query, ({ rows, status }) => {
    seen.names.push(...rows.map(({ name }) => name));
    seen.status = status ?? seen.status;
    subscription.acknowledge();
  });
  onTestFinished(() => subscription.close());
  return seen;
}

afterEach(() => vi.unstubAllEnvs());

test('contexts come and go, while the current one and an unchanged client stay', async () => {
  const { later, contexts, replace, names, said } = follow({ a: {}, b: {} });
  const client = contexts.client();
  replace({ c: {}, a: {} });
  await expect.poll(names).toEqual(['c', 'a']);
  expect(() => contexts.client('b')).toThrow('no context named "b"');

  mkdirSync(dirname(later));
  writeFileSync(later, kubeconfig({ d: {} }));
  await expect.poll(names).toEqual(['c', 'a', 'd']);
  rmSync(later);
  await expect.poll(names).toEqual(['c', 'a']);
  expect(contexts.current).toBe('a');
  expect(contexts.client()).toBe(client);
  expect(said).toEqual([]);
});

test.for([
  ['', 'it is empty'],
  [kubeconfig({ a: {} }).slice(0, 80), 'it is not valid YAML at line 1'],
])('a half-written file leaves the last good one in use, and says so (%#)', async ([half, cause]) => {
  const { file, contexts, replace, names, said } = follow({ a: {} });
  const client = contexts.client();
  writeFileSync(file, half);
  await expect.poll(() => contexts.problem()).toBe(`Cannot read the kubeconfig ${file}: ${cause}`);
  expect(contexts.client()).toBe(client);
  replace({ a: {}, b: {} });
  await expect.poll(names).toEqual(['a', 'b']);
  expect(contexts.problem()).toBeUndefined();
  expect(said).toEqual([expect.stringContaining(cause), 'The kubeconfig can be read again.']);
});

test('an open list follows its context to a new route, out of the file and back', async () => {
  const [first, second, other] = await Promise.all([0, 1, 2].map(() => connectProxy(access)));
  const through = ({ host }) => ({ 'proxy-url': `http://${host}` });
  const open = ({ sockets }) => sockets.filter((socket) => !socket.destroyed).length;
  const namespace = await newNamespace();
  const { contexts, replace } = follow({ a: through(first), b: through(other) });
  const old = contexts.client('a');
  const [moved, kept] = [openList(old, namespace), openList(contexts.client('b'), namespace)];
  await expect.poll(() => [moved.status?.state, kept.status?.state]).toEqual(['live', 'live']);
  const keptStatus = kept.status;

  replace({ a: through(second), b: through(other) });
  await expect.poll(() => open(first)).toBe(0);
  await apply('test', configMap(namespace, {}, { name: 'after' }));
  await expect.poll(() => moved.names).toContain('after');
  expect(open(second)).toBeGreaterThan(0);

  // What was under way finishes where it began.
  await old.request({ path: ['version'] });
  await expect.poll(() => open(first)).toBe(0);

  replace({ b: through(other) });
  await expect.poll(() => moved.status.error?.message).toBe('The kubeconfig has no context named "a".');
  replace({ a: {}, b: through(other) });
  await expect.poll(() => moved.status.state).toBe('live');
  expect(kept.status).toBe(keptStatus);
});
