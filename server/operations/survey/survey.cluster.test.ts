import { expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { patchForGit, removalOf } from '#core/survey/actions.ts';
import { NO_SURVEY, withEvent } from '#core/survey/result.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { listPages } from '#server/cluster/resources/objects.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, installCrd, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { edit, live } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap, deployment, widgetCrd } from '#test/objects.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { survey } from './survey.ts';

async function scan(scope, as = client) {
  let result = NO_SURVEY;
  for await (const event of survey(as, scope)) result = withEvent(result, event);
  return result;
}

function recording(requests) {
  return { ...client, request: (request) => (requests.push(request), client.request(request)) };
}

/** Three ConfigMaps from Git and one that nothing manages. */
async function shop() {
  const namespace = await newNamespace();
  const [fixed, held, clean, loose] = ['fixed', 'held', 'clean', 'loose'].map((name) =>
    configMap(namespace, { mode: 'git' }, { name }),
  );
  await deployFromGit(client, namespace, [fixed, held, clean]);
  await edit(await apply('someone', loose), (draft) => (draft.data.mode = 'edited'));
  await edit(fixed, (draft) => (draft.data.debug = 'on'));
  return { namespace, fixed, held, clean };
}

test("finds anyone's pauses, overdue first, and manual changes to managed objects alone", async () => {
  const { namespace, held, clean } = await shop();
  const rollout = await apply('someone', deployment(namespace));
  await pauseObject(client, refOf(held), { reason: 'incident', for: '1s' });
  await kubectl(['-n', namespace, 'annotate', 'cm/clean', 'kustomize.toolkit.fluxcd.io/reconcile=disabled']);

  await expect
    .poll(async () => (await scan({ namespace })).paused[0])
    .toMatchObject({ ref: refOf(held), by: 'sandbox-admin', reason: 'incident', overdue: true });
  const { paused, manual, counts } = await scan({ namespace });
  expect(paused.map(({ ref }) => ref.name).toSorted()).toEqual([
    rollout.metadata.name,
    clean.metadata.name,
    'held',
  ]);
  expect(manual).toMatchObject([
    { ref: { name: 'fixed' }, managedBy: { name: 'apps' }, fields: [{ pointer: '/data/debug' }] },
  ]);
  expect(counts).toContainEqual(
    expect.objectContaining({ manager: 'kustomize-controller', kind: 'ConfigMap', namespace, objects: 3 }),
  );
});

test('is gentle: metadata in pages, whole objects only for findings, and no Events, Leases or Secrets', async () => {
  const { namespace } = await shop();
  const requests = [];
  await scan({ namespace }, recording(requests));
  const inNamespace = requests.filter(({ path }) => path.includes(namespace));
  const lists = inNamespace.filter(({ path }) => path.at(-2) === namespace);
  expect(lists.filter(({ query }) => !query.limit)).toEqual([]);
  expect(
    lists
      .map(({ path }) => path.at(-1))
      .filter((kind) => /^(events|leases|endpointslices|secrets)$/.test(kind)),
  ).toEqual([]);
  expect(lists.find(({ path }) => path.at(-1) === 'configmaps').accept).toContain('PartialObjectMetadata');
  expect(
    inNamespace.filter(({ path }) => path.at(-2) === 'configmaps').map(({ path }) => path.at(-1)),
  ).toEqual(['fixed']);

  await scan({ namespace, secrets: 'true' }, recording(requests));
  expect(requests.some(({ path }) => path.at(-1) === 'secrets')).toBe(true);
});

test('names what it may not read, and refuses a namespace that does not exist', async () => {
  const { namespace } = await shop();
  const reader = await userWith(
    [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list'] }],
    namespace,
  );
  const { manual, unread } = await scan({ namespace }, reader.client);
  expect(manual).toMatchObject([{ fields: [{ forecast: { verdict: 'unknown' } }] }]);
  expect(unread).toContainEqual(expect.objectContaining({ what: 'Pod', forbidden: true }));
  await expect(scan({ namespace: 'no-such-namespace' })).rejects.toMatchObject({ code: 'not-found' });
});

test('a cancelled scan ends, and aborts its requests', async () => {
  const requests = [];
  const cancel = new AbortController();
  const reading = async () => {
    for await (const event of survey(recording(requests), {}, cancel.signal))
      if (event.type === 'kind-done') cancel.abort();
  };
  await expect(reading()).rejects.toMatchObject({ name: 'AbortError' });
  const lists = requests.filter(({ query }) => query?.limit);
  expect(new Set(lists.map(({ signal }) => signal.aborted))).toEqual(new Set([true]));
});

test('a list goes on after its continue token has expired', async () => {
  const namespace = await newNamespace();
  for (const name of ['a', 'b', 'c'])
    await apply('test', configMap(namespace, {}, { name, labels: { ours: 'yes' } }));
  let expired = false;
  const faulty = {
    ...client,
    request: async (request) => {
      if (!request.query?.continue || expired) return client.request(request);
      expired = true;
      throw new ClusterError(410, { metadata: { continue: request.query.continue } });
    },
  };
  const names = [];
  for await (const page of listPages(
    faulty,
    { apiVersion: 'v1', kind: 'ConfigMap' },
    { namespace, labelSelector: 'ours', pageSize: 1 },
  )) {
    names.push(...page.map(({ metadata }) => metadata.name));
  }
  expect([expired, names]).toEqual([true, ['a', 'b', 'c']]);
});

test('a manual change is copied as a patch, and removed', async () => {
  const { namespace, fixed } = await shop();
  const [finding] = (await scan({ namespace })).manual;
  const view = await readObject(client, finding.ref);
  expect(patchForGit(view, finding)).toMatch(/debug: "on"/);
  await editObject(client, finding.ref, removalOf(view, finding).request);
  expect((await live(fixed)).data).toEqual({ mode: 'git' });
  expect((await scan({ namespace })).manual).toEqual([]);
});

test('kadastre survey prints a table, or JSON', async () => {
  const { namespace } = await shop();
  const [table, json] = await Promise.all(
    [[], ['-o', 'json']].map((flags) => runCli(['survey', '-n', namespace, ...flags])),
  );
  expect(table.stdout).toMatch(/Paused: none found[^]*fixed +data.debug +Kadastre +\w+ +Kustomization apps/);
  expect(JSON.parse(json.stdout)).toMatchObject({ paused: [], manual: [{ ref: { name: 'fixed' } }] });
});

test("a namespace's pauses include that of an owner with no namespace", async () => {
  const [namespace, group] = [await newNamespace(), `${uniqueName('owners')}.example.org`];
  const crd = widgetCrd(group);
  crd.spec.scope = 'Cluster';
  crd.spec.versions[0].schema.openAPIV3Schema = {
    type: 'object',
    'x-kubernetes-preserve-unknown-fields': true,
  };
  await installCrd(crd);
  const owner = await apply('test', {
    apiVersion: `${group}/v1`,
    kind: 'Widget',
    metadata: { name: 'database', annotations: { 'crossplane.io/paused': 'true' } },
    spec: { forProvider: {} },
  });
  const { apiVersion, kind, name } = refOf(owner);
  const ownerReferences = [{ apiVersion, kind, name, uid: owner.metadata.uid, controller: true }];
  await apply('test', configMap(namespace, {}, { ownerReferences }));
  expect((await scan({ namespace })).paused).toMatchObject([{ ref: { kind, name }, switch: 'crossplane' }]);
});
