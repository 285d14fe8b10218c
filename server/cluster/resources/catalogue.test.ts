import { expect, test } from 'vitest';
import { kubeconfigFor, stubServer } from '#test/stub-server.ts';
import { loadCatalogue } from './catalogue.ts';
import { openContexts } from '#server/cluster/contexts.ts';
import { discover, findResource, resolveType } from './discovery.ts';

/** A number is a status, and a path with no reply hangs. */
async function clusterAnswering(replies) {
  const { url } = await stubServer((request, response) => {
    const reply = replies[request.url];
    if (typeof reply === 'number') response.writeHead(reply).end();
    else if (reply) response.end(JSON.stringify(reply));
  });
  return openContexts({ kubeconfig: kubeconfigFor({ server: url }) }).client();
}

test('a stale group is named, and its kinds are unavailable rather than unknown', async () => {
  const kind = 'APIGroupDiscoveryList';
  const pods = { resource: 'pods', responseKind: { kind: 'Pod' } };
  const client = await clusterAnswering({
    '/api': { kind, items: [{ versions: [{ version: 'v1', resources: [pods] }] }] },
    '/apis': {
      kind,
      items: [{ metadata: { name: 'metrics' }, versions: [{ version: 'v1', freshness: 'Stale' }] }],
    },
  });
  expect(await discover(client)).toMatchObject({
    resources: [{ kind: 'Pod' }],
    failures: [{ apiVersion: 'metrics/v1' }],
  });
  await expect(findResource(client, { apiVersion: 'metrics/v1', kind: 'X' })).rejects.toMatchObject({
    code: 'unavailable',
  });
  await expect(resolveType(client, 'x')).rejects.toThrow('not answering: metrics/v1');
});

test('without aggregated discovery, groups that fail or hang are named and the rest loads', async () => {
  const client = await clusterAnswering({
    '/api': { versions: ['v1'] },
    '/api/v1': {
      resources: [
        { name: 'pods', kind: 'Pod', namespaced: true },
        { name: 'pods/log', kind: 'Pod' },
      ],
    },
    '/apis': {
      groups: ['fails', 'hangs', 'empty'].map((name) => ({ versions: [{ groupVersion: `${name}/v1` }] })),
    },
    '/apis/fails/v1': 503,
    '/apis/empty/v1': {},
  });
  expect(await loadCatalogue(client, 1500)).toMatchObject({
    resources: [{ apiVersion: 'v1', plural: 'pods', namespaced: true, subresources: ['log'] }],
    failures: [{ apiVersion: 'fails/v1' }, { apiVersion: 'hangs/v1' }],
  });
});
