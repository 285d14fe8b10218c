import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { getObject } from '#server/cluster/resources/objects.ts';
import { access, apply, client, newNamespace } from '#test/cluster.ts';
import { startTestServer } from '#test/server.ts';

let query;

beforeAll(async () => {
  const [namespace, name] = [await newNamespace(), 'settings'];
  query = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name };
  await apply('test', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, name },
    data: { mode: 'calm' },
  });
});

async function serve(options) {
  const server = await startTestServer(options);
  onTestFinished(() => server.close());
  const { uid, yaml } = await server.call('GET /object', { query });
  const edit = (from, to, more = {}) =>
    server.send('POST /object/edit', {
      query,
      body: { uid, base: yaml, draft: yaml.replace(from, to), take: 'all', ...more },
    });
  return { ...server, edit };
}

test('read-only previews an edit and refuses to write it', async () => {
  const { edit } = await serve({ readOnly: true });
  expect(await edit('calm', 'loud', { dryRun: true })).toMatchObject({
    status: 200,
    body: { changes: [{ after: 'loud' }] },
  });
  expect(await edit('calm', 'loud')).toMatchObject({ status: 403, body: { error: { code: 'read-only' } } });
  expect((await getObject(client, query)).data).toEqual({ mode: 'calm' });
});

test.for([
  [{ name: '../serviceaccounts/default' }, 400],
  [{ name: '..' }, 400],
  [{ namespace: '..' }, 400],
  [{ name: 'settings?x=' }, 404],
  [{ name: 'settings#' }, 404],
  [{ name: '..%2Fserviceaccounts%2Fdefault' }, 422],
  [{ apiVersion: 'v1/../v1' }, 404],
])('%j cannot alter the path', async ([change, status]) => {
  const { send } = await serve();
  expect((await send('GET /object', { query: { ...query, ...change } })).status).toBe(status);
});

test('the log has the route and the status, and no token, value or message', async () => {
  const { edit, logLines, token } = await serve();
  expect(JSON.stringify(await edit('mode', 'private key!'))).toContain('private key!');
  await expect
    .poll(() => logLines.map((line) => JSON.parse(line)))
    .toContainEqual(expect.objectContaining({ route: 'POST /object/edit', status: 422 }));
  for (const secret of [token, access.token, 'private key!', 'calm'])
    expect(logLines.join('')).not.toContain(secret);
});
