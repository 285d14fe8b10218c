import { expect, test } from 'vitest';
import { access, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { kubeconfigFor } from '#test/stub-server.ts';
import { createMembers, LIMITS } from './members.ts';
import { findServedContext } from './served-context.ts';

const namespace = await newNamespace();
const newToken = async () => (await kubectl(['create', 'token', 'default', '-n', namespace])).trim();
const membersWith = (limits, rules = {}) =>
  createMembers(findServedContext({ kubeconfig }), { settings: {}, ...rules }, { ...LIMITS, ...limits });

test('junk tokens are not kept, push nobody out, and hold up no known user', async () => {
  const { admit, count } = membersWith({ tokens: 1, newcomers: 5 });
  const member = await admit(access.token);
  const junk = Promise.allSettled(Array.from({ length: 8 }, (_, index) => admit(`junk-${index}`)));
  expect(await admit(access.token, { fresh: true })).toBe(member);
  expect((await junk).map(({ reason }) => reason.code)).toEqual([
    ...Array(5).fill('unauthorized'),
    ...Array(3).fill('unavailable'),
  ]);
  expect(count()).toBe(1);
  expect(await admit(access.token)).toBe(member);
});

test("a user's many tokens share nothing, and push out only each other", async () => {
  const { admit, count } = membersWith({ tokens: 4, tokensPerUser: 2 });
  const other = await admit(access.token);
  const clients = new Set();
  for (let index = 0; index < 4; index++) clients.add((await admit(await newToken())).contexts.client());
  expect(clients.size).toBe(4);
  expect(count()).toBe(3);
  expect(await admit(access.token)).toBe(other);
});

test('an idle user is dropped', async () => {
  const { admit, count } = membersWith({ idleMs: 50 });
  await admit(access.token);
  expect(count()).toBe(1);
  await expect.poll(count).toBe(0);
});

test('--read-only holds even for an administrator', async () => {
  const { contexts } = await membersWith({}, { readOnly: true }).admit(access.token);
  const path = ['api', 'v1', 'namespaces', namespace, 'configmaps', 'none'];
  await expect(contexts.client().request({ method: 'DELETE', path })).rejects.toThrow('read-only');
});

test("the kubeconfig's plugin and certificate are never touched", async () => {
  const user = { exec: { command: './missing' }, 'client-certificate': 'missing', 'client-key': 'missing' };
  const served = findServedContext({
    kubeconfig: kubeconfigFor(findServedContext({ kubeconfig }).cluster, user),
  });
  const { admit } = createMembers(served, { settings: {} });
  await expect(admit('junk')).rejects.toMatchObject({ code: 'unauthorized' });
  expect((await admit(await newToken())).user).toBe(`system:serviceaccount:${namespace}:default`);
});

test('a cluster without TLS is refused', () => {
  const plain = kubeconfigFor({ server: 'http://cluster.test' });
  expect(() => findServedContext({ kubeconfig: plain })).toThrow('needs an https address');
});
