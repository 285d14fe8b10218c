import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '#test/cli.ts';
import { startTestServer } from '#test/server.ts';
import { startCluster } from './cluster.ts';
import { addNamespace, configMap, readAgain, readLabelled, refTo, restore } from './objects.ts';
import { outputsOf } from './outputs.ts';
import { namespaceOf, recorded, RELEASES } from './recorded.ts';

/** A resume asks Flux to run now, and that request stays. */
const REQUESTED_AT = 'reconcile.fluxcd.io/requestedAt';

let cluster, server, outputs;
const run = (args, options?) => runCli(args, { ...options, env: { KUBECONFIG: cluster.kubeconfig } });

beforeAll(async () => {
  cluster = await startCluster();
  server = await startTestServer({ kubeconfig: cluster.kubeconfig });
});
afterAll(async () => {
  await server?.close();
  await cluster?.stop();
});

const leavesOf = (fields, place: string): string[] =>
  Object.keys(fields).length === 0
    ? [place]
    : Object.entries(fields).flatMap(([key, inner]) => leavesOf(inner, `${place} ${key}`));

function valuesAndOwners({ metadata: { managedFields, annotations = {}, ...metadata }, ...content }) {
  const { [REQUESTED_AT]: _request, ...others } = annotations;
  const claims = managedFields
    .flatMap(({ manager, operation, fieldsV1 }) => leavesOf(fieldsV1, `${manager} ${operation}`))
    .filter((claim) => !claim.includes(REQUESTED_AT));
  return { ...content, metadata, annotations: others, claims: claims.toSorted() };
}

describe.each(RELEASES)('release %s', (release) => {
  const namespace = namespaceOf(release);
  beforeAll(() => addNamespace(cluster.kubectl, namespace));

  test('each command still prints its JSON fields, and ends with the same status', async () => {
    outputs ??= await outputsOf(run, cluster.kubectl);
    for (const [line, { status, fields }] of Object.entries(recorded(release, 'outputs'))) {
      const gone = fields.filter((field) => !outputs[line].fields.includes(field));
      expect.soft({ status: outputs[line].status, gone }, line).toEqual({ status, gone: [] });
    }
  });

  test.each(Object.entries(recorded(release, 'pauses')))(
    'its pause is shown and resumed: %s',
    async (_, pause) => {
      const withNewUids = await restore(cluster.kubectl, pause.stored);
      const query = refTo(pause.stored[0]);
      const { switches, warnings } = await server.call('GET /object/reconcilers', { query });
      expect(warnings).toEqual([]);
      expect(switches.filter((each) => each.pause)).toMatchObject(pause.shown);

      await server.call('POST /object/resume', { query, body: {} });
      const resumed = await readAgain(cluster.kubectl, pause.stored);
      expect(resumed.map(valuesAndOwners)).toEqual(withNewUids(pause.before).map(valuesAndOwners));
    },
  );

  test('its named bundle is listed, read, pruned and deleted', async () => {
    const { name, stored, members } = recorded(release, 'bundle');
    const query = { namespace, name };
    const listed = async () => (await server.call('GET /bundles', { query: { namespace } })).bundles;
    const labelled = () => readLabelled(cluster.kubectl, namespace, 'applyset.kubernetes.io/part-of');
    const existing = () =>
      cluster.kubectl(
        ['get', '-f', '-', '--ignore-not-found', '-o', 'name'],
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items: stored.slice(1) }),
      );
    await restore(cluster.kubectl, stored);
    expect(await listed()).toMatchObject([query]);
    expect((await server.call('GET /bundle', { query })).members).toMatchObject(members);

    // Only under the release's field manager does this change one key without a conflict, and drop the other.
    const stdin = JSON.stringify(configMap(namespace, 'stays', { colour: 'blue' }));
    const applied = await run(['apply', '-f', '-', '--name', name, '--prune', '-n', namespace], { stdin });
    expect(applied.status, applied.stdout + applied.stderr).toBe(0);
    expect((await labelled()).find(({ metadata }) => metadata.name === 'stays').data).toEqual({
      colour: 'blue',
    });
    expect(await existing()).toBe('configmap/stays\nconfigmap/apply-only\n');

    const events = await server.call('POST /bundle/delete', { query, body: {} });
    expect(events.at(-1)).toMatchObject({ type: 'done', ok: true });
    expect(await existing()).toBe('configmap/apply-only\n');
    expect(await listed()).toEqual([]);
  });
});
