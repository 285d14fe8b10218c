import { describe, expect, test } from 'vitest';
import { fromPointer, valueAtSteps } from '#core/json/pointer.ts';
import { equal } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { apply, client, kubectl, newNamespace } from '#test/cluster.ts';
import { edit as editing, open } from '#test/editing.ts';
import { deployFromGit } from '#test/gitops.ts';
import { configMap } from '#test/objects.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { forecastDeletion } from './forecast.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';
import { readObject } from '#server/operations/objects/read.ts';

// Each forecast is compared with what then happens: by the GitOps stand-in, or by the real controller.

const deployment = (namespace) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace, name: 'web' },
  spec: {
    replicas: 0,
    selector: { matchLabels: { app: 'web' } },
    template: {
      metadata: { labels: { app: 'web' } },
      spec: {
        containers: [
          {
            name: 'api',
            image: 'api:1',
            env: [
              { name: 'A', value: '1' },
              { name: 'B', value: '2' },
            ],
          },
        ],
        tolerations: [{ key: 'pool', operator: 'Exists' }],
      },
    },
  },
});

const editAll = (ref, change) => editing({ ...ref, metadata: ref }, change);

async function setUp(spec) {
  const namespace = await newNamespace();
  const manifest = deployment(namespace);
  return { namespace, web: refOf(manifest), ...(await deployFromGit(client, namespace, [manifest], spec)) };
}

/** Makes one change. `lasted` tells whether it is still there. */
async function edit(ref, change) {
  const { uid, yaml } = await readObject(client, ref);
  const draft = readYaml(yaml);
  change(draft.spec?.template.spec, draft);
  const { changes } = await editObject(client, ref, {
    uid,
    base: yaml,
    draft: writeYaml(draft),
    take: 'all',
  });
  expect(changes).toHaveLength(1);
  const steps = fromPointer(changes[0].pointer);
  const lasted = async () =>
    equal(valueAtSteps(await getObject(client, ref), steps), valueAtSteps(draft, steps));
  return { ...changes[0].forecast, lasted };
}

const image = (tag) => (pod) => (pod.containers[0].image = `api:${tag}`);
const hostname = (name) => (pod) => (pod.hostname = name);
const ignoring = (target) => ({ ignore: [{ paths: ['/spec/template/spec/containers'], target }] });

describe('under a Kustomization', () => {
  test.each([
    ['changing a field of Git', 'reverted', image(2)],
    ['deleting a field of Git', 'reverted', (pod) => pod.containers[0].env.pop()],
    [
      'reordering a list of Git',
      'reverted',
      (pod) => (pod.containers[0].env = pod.containers[0].env.toReversed()),
    ],
    ['adding to an atomic list', 'reverted', (pod) => pod.tolerations.push({ key: 'x', operator: 'Exists' })],
    ['adding to a keyed list', 'stays', (pod) => pod.containers[0].env.push({ name: 'C', value: '3' })],
    ['changing a default', 'stays', (pod) => (pod.dnsPolicy = 'Default')],
    ['changing an ignored field', 'stays', image(2), ignoring({ kind: 'Deployment' })],
    ['changing a field ignored for another kind', 'reverted', image(2), ignoring({ kind: 'Job' })],
  ])('%s: %s', async (_, verdict, change, spec) => {
    const { web, reconcile } = await setUp(spec);
    const forecast = await edit(web, change);
    await reconcile();
    expect([forecast.verdict, await forecast.lasted()]).toEqual([verdict, verdict === 'stays']);
  });

  test.each(['flux-object', 'flux-suspend'])('the record of %s remembers what Git sets', async (id) => {
    const { web } = await setUp();
    await pauseObject(client, web, { switch: id });
    await edit(web, image(2));
    await edit(web, hostname('one'));
    const taken = await edit(web, image(3));
    const added = await edit(web, hostname('two'));
    expect(taken).toMatchObject({
      verdict: 'stays',
      reason: expect.stringContaining('reverts it when you resume'),
    });
    expect(added).toMatchObject({ verdict: 'stays', reason: expect.stringContaining('outlives the pause') });
    await resumeObject(client, web, {});
    await expect.poll(taken.lasted).toBe(false);
    expect(await added.lasted()).toBe(true);
  });

  test('a field taken before any pause is never promised to outlive it', async () => {
    const { web } = await setUp();
    expect(await edit(web, image(2))).toMatchObject({
      reason: 'Kustomization apps sets this field from Git again within 1 h.',
      by: 'Kustomization apps',
      when: 'interval',
    });
    expect((await edit(web, image(3))).verdict).toBe('unknown');
    await pauseObject(client, web, {});
    expect((await edit(web, image(4))).reason).toContain('Kadastre has not read Git.');
  });

  test('a field inside a container that kubectl added is not promised to stay', async () => {
    const { web, namespace } = await setUp();
    const patch = { spec: { template: { spec: { containers: [{ name: 'debug', image: 'debug' }] } } } };
    await kubectl(['-n', namespace, 'patch', 'deploy/web', '-p', JSON.stringify(patch)]);
    const forecast = await edit(
      web,
      (pod) => (pod.containers.find(({ name }) => name === 'debug').workingDir = '/'),
    );
    expect(forecast).toMatchObject({ verdict: 'unknown', reason: expect.stringContaining('kubectl') });
  });

  test('an edit that makes the next apply invalid blocks it', async () => {
    const { web, reconcile } = await setUp();
    const valueFrom = { fieldRef: { fieldPath: 'metadata.name' } };
    const { changes } = await editAll(web, ({ spec }) => {
      spec.template.spec.containers[0].env[0] = { name: 'A', valueFrom };
      spec.template.spec.containers[0].image = 'api:2';
    });
    expect(changes.map(({ path, forecast }) => `${path.at(-1)} ${forecast.verdict}`).toSorted()).toEqual([
      'f:fieldRef blocks',
      'f:image reverted',
      'f:value blocks',
    ]);
    await expect(reconcile()).rejects.toThrow(/valueFrom/);
  });

  test('an undo gives the field back, and stays', async () => {
    const { web } = await setUp();
    const { undo, changes } = await editAll(web, ({ spec }) => {
      image(2)(spec.template.spec);
      hostname('one')(spec.template.spec);
    });
    expect(changes.map(({ forecast }) => forecast.preventedBy)).toEqual(['flux-object', undefined]);
    const { uid } = await readObject(client, web);
    const request = { uid, base: undo.written, draft: undo.earlier.yaml, restores: undo.earlier };
    expect((await editObject(client, web, request)).changes.map(({ forecast }) => forecast)).toEqual([
      { verdict: 'stays', reason: 'This is as it was before the edit.' },
      { verdict: 'stays', reason: 'This goes back to Flux, as it was before the edit.' },
    ]);
  });

  test('a protected object comes back after deletion, unless its Kustomization is paused', async () => {
    const { web, namespace, reconcile } = await setUp();
    await pauseObject(client, web, {});
    expect((await forecastDeletion(client, await getObject(client, web))).verdict).toBe('reverted');
    await kubectl(['-n', namespace, 'delete', 'deploy/web']);
    await reconcile();
    await pauseObject(client, web, { switch: 'flux-suspend' });
    expect((await forecastDeletion(client, await getObject(client, web))).verdict).toBe('stays');
  });
});

test("a Deployment's controller resets and replaces its ReplicaSet", async () => {
  const namespace = await newNamespace();
  const web = refOf(await apply('kubectl', deployment(namespace)));
  const list = () => listObjects(client, { apiVersion: 'apps/v1', kind: 'ReplicaSet' }, { namespace });
  await expect.poll(async () => (await getObject(client, web)).status.observedGeneration).toBe(1);
  const [replicaSet] = await list();

  const scaled = await edit(refOf(replicaSet), (_, object) => (object.spec.replicas = 1));
  expect(scaled).toMatchObject({ verdict: 'reverted', by: 'Deployment web', when: 'now' });
  await expect.poll(scaled.lasted).toBe(false);
  expect((await edit(refOf(replicaSet), (_, object) => (object.metadata.labels.x = 'y'))).verdict).toBe(
    'unknown',
  );

  expect((await forecastDeletion(client, replicaSet)).verdict).toBe('reverted');
  await kubectl(['-n', namespace, 'delete', 'rs', replicaSet.metadata.name, '--wait=false']);
  await expect
    .poll(async () => (await list()).some(({ metadata }) => metadata.uid !== replicaSet.metadata.uid))
    .toBe(true);
});

test.each([
  ['kubectl', 'stays', 'blocks'],
  ['some-operator', 'unknown', 'unknown'],
])('with no known reconciler, an addition to an object of %s: %s', async (manager, verdict, taken) => {
  const live = await apply(manager, deployment(await newNamespace()));
  expect((await edit(refOf(live), hostname('one'))).verdict).toBe(verdict);
  expect((await edit(refOf(live), image(2))).verdict).toBe(taken);
  await expect(apply(manager, deployment(live.metadata.namespace))).rejects.toThrow(/conflict/);
  expect((await forecastDeletion(client, live)).verdict).toBe(verdict);
});

test('a preview tries the next apply of eight owners, two at a time, and says which it did not try', async () => {
  const map = configMap(await newNamespace(), {});
  const keys = Array.from({ length: 12 }, (_, index) => `key-${index}`);
  for (const key of keys) await apply(`owner-of-${key}`, { ...map, data: { [key]: 'old' } });
  const trials = { all: 0, open: 0, mostOpen: 0 };
  async function request(sent) {
    const isTrial = sent.query?.dryRun && JSON.stringify(sent.body).includes('"old"');
    if (!isTrial) return client.request(sent);
    trials.all++;
    trials.mostOpen = Math.max(trials.mostOpen, ++trials.open);
    return client.request(sent).finally(() => trials.open--);
  }

  const { save } = await open(map, { ...client, request });
  const data = Object.fromEntries(keys.map((key) => [key, 'new']));
  const { changes } = await save((draft) => (draft.data = data), { dryRun: true });
  expect(trials.all).toBe(8);
  expect(trials.mostOpen).toBeLessThanOrEqual(2);
  const untried = changes.filter(({ forecast }) =>
    forecast.reason.includes('not checked whether the next apply of 4'),
  );
  expect(untried).toHaveLength(4);
});
