import { beforeAll, describe, expect, test } from 'vitest';
import { apply, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live, open, summary, update } from '#test/editing.ts';
import { configMap, deployment } from '#test/objects.ts';

const POD = 'spec.template.spec';
const pod = (object) => object.spec.template.spec;
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

async function applied(containers?, spec?) {
  const manifest = deployment(namespace, containers, spec);
  await apply('git', manifest);
  return manifest;
}

describe('we own what was typed, and no more', () => {
  test('a label added to a whole object is our only claim, and the owner goes on unforced', async () => {
    const app = await applied([{ name: 'api', image: 'shop/api:1', env: [{ name: 'A', value: '1' }] }]);
    const result = await edit(app, (draft) => (draft.metadata.labels = { debug: 'true' }));
    expect(result.method).toBe('apply');
    expect(summary(result)).toEqual(['add metadata.labels.debug']);
    expect(await heldBy(app)).toEqual(['metadata.labels.debug']);

    pod(app).containers = [{ name: 'api', image: 'shop/api:2' }];
    expect(pod(await apply('git', app)).containers[0].env).toBeUndefined();
  });

  test("a second edit keeps the first one's field", async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    await edit(map, (draft) => (draft.data.b = '2'));
    await edit(map, (draft) => (draft.data.c = '3'));
    expect((await live(map)).data).toEqual({ a: '1', b: '2', c: '3' });
    expect(await heldBy(map)).toEqual(['data.b', 'data.c']);
  });

  test("after an edit inside another's container, the owner can rename it", async () => {
    const app = await applied();
    await edit(app, (draft) => (pod(draft).containers[0].workingDir = '/srv'));
    expect(await heldBy(app)).toEqual([`${POD}.containers[api].workingDir`]);

    pod(app).containers[0].name = 'web';
    expect(pod(await apply('git', app)).containers.map(({ name }) => name)).toEqual(['web']);
  });

  test('an added container is ours with its key, and without its defaults', async () => {
    const app = await applied();
    const result = await edit(app, (draft) =>
      pod(draft).containers.push({ name: 'tap', image: 'tap:1', ports: [{ containerPort: 9 }] }),
    );
    expect(result.method).toBe('apply');
    expect(result.changes).toMatchObject([{ op: 'add', note: 'The cluster fills in defaults.' }]);
    const tap = `${POD}.containers[tap]`;
    expect(await heldBy(app)).toEqual([
      tap,
      `${tap}.image`,
      `${tap}.name`,
      `${tap}.ports[9/TCP]`,
      `${tap}.ports[9/TCP].containerPort`,
    ]);
  });

  test('once the owner adopts our sidecar, the next edit lets go of its key', async () => {
    const app = await applied();
    const sidecar = { name: 'tap', image: 'tap:1' };
    await edit(app, (draft) => pod(draft).containers.push(sidecar));
    pod(app).containers.push({ ...sidecar, image: 'tap:2' });
    await apply('git', app, { force: true });
    await edit(app, (draft) => (draft.metadata.labels = { seen: 'yes' }));
    expect(await heldBy(app)).toEqual(['metadata.labels.seen']);

    pod(app).containers.pop();
    expect(pod(await apply('git', app)).containers).toHaveLength(1);
  });

  test('a write by patch also ends as one Apply entry, with no claim on a map', async () => {
    const map = await apply('git', configMap(namespace, { a: '1', b: '2' }));
    const result = await edit(map, (draft) => {
      delete draft.data.a;
      draft.metadata.labels = { fixed: 'yes' };
    });
    expect(result.method).toBe('patch');
    const ours = (await live(map)).metadata.managedFields.filter(({ manager }) =>
      manager.startsWith('kadastre'),
    );
    expect(ours).toMatchObject([{ manager: 'kadastre-edit', operation: 'Apply' }]);
    expect(await heldBy(map)).toEqual(['metadata.labels.fixed']);
  });

  test('typing the old value back leaves the field ours, and the review says so', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    await edit(map, (draft) => (draft.data.a = '2'));
    expect(summary(await edit(map, (draft) => (draft.data.a = '1')))).toEqual(['replace data.a']);
    expect(await heldBy(map)).toEqual(['data.a']);
  });

  test('a later edit keeps applying replicas, so it does not fall to 1', async () => {
    const app = await applied(undefined, { replicas: 3 });
    await edit(app, (draft) => (draft.spec.replicas = 5));
    await edit(app, (draft) => (pod(draft).containers[0].image = 'shop/api:2'));
    expect((await live(app)).spec.replicas).toBe(5);
    expect(await heldBy(app)).toEqual(['spec.replicas', `${POD}.containers[api].image`]);
  });

  test('an object with no entries is previewed and tracked', async () => {
    const map = configMap(namespace);
    await kubectl(['create', '-f', '-'], JSON.stringify(map));
    expect((await live(map)).metadata.managedFields).toBeUndefined();
    expect((await edit(map, (draft) => (draft.data = { a: '1' }))).method).toBe('apply');
    expect(await heldBy(map)).toEqual(['data.a']);
  });

  test('an edit that changes two fields of one meaning claims the one that was typed', async () => {
    const app = deployment(namespace);
    pod(app).serviceAccountName = 'old';
    await apply('git', app);
    const result = await edit(app, (draft) => (pod(draft).serviceAccountName = 'new'));
    expect(result.changes.find(({ pointer }) => pointer.endsWith('/serviceAccount')).note).toMatch(
      /along with your edit/,
    );
    expect(await heldBy(app)).toEqual([`${POD}.serviceAccountName`]);
  });
});

describe('nothing is taken without a yes', () => {
  test("a deleted field that the cluster keeps stays its owner's", async () => {
    const spec = { clusterIP: 'None', selector: { app: 'web' } };
    const service = await apply('git', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: 'headless', namespace },
      spec,
    });
    const result = await edit(service, (draft) => delete draft.spec);
    expect(summary(result)).toEqual(['remove spec.selector from git']);
    expect(await heldBy(service, 'git')).toEqual(['spec.clusterIP']);
  });

  test('a conflict is refused until its id is taken', async () => {
    const map = await apply('git', configMap(namespace, { a: '1', b: '1' }));
    const { save } = await open(map);
    const change = (draft) => Object.assign(draft.data, { a: '2', b: '2' });
    const { changes } = await save(change, { dryRun: true, take: [] });
    expect(summary({ changes })).toEqual(['replace data.a from git', 'replace data.b from git']);

    await expect(save(change, { take: [changes[0].id] })).rejects.toMatchObject({
      code: 'conflict',
      details: { changes },
    });
    expect((await live(map)).metadata.resourceVersion).toBe(map.metadata.resourceVersion);
    await save(change, { take: changes.map(({ id }) => id) });
    expect((await live(map)).data).toEqual({ a: '2', b: '2' });
  });

  test('an approval does not cover an owner who arrived after it', async () => {
    const manifest = configMap(namespace, { a: '1' });
    const { save } = await open(await apply('git', manifest));
    const change = (draft) => (draft.data.a = '2');
    const { changes } = await save(change, { dryRun: true });
    await apply('helm', manifest);
    const refusal = await save(change, { take: [changes[0].id] }).catch((error) => error);
    expect(summary(refusal.details)).toEqual(['replace data.a from git, helm']);
  });

  test('one name as Apply and as Update is two owners', async () => {
    const manifest = configMap(namespace, { a: '1' });
    await kubectl(['create', '--field-manager=git', '-f', '-'], JSON.stringify(manifest));
    await apply('git', manifest);
    const { changes } = await edit(manifest, (draft) => (draft.data.a = '2'), { dryRun: true });
    expect(changes[0].takenFrom.map(({ operation }) => operation)).toEqual(['Apply', 'Update']);
  });

  test('past ten Update entries, a merge into ancient-changes neither invents nor hides a conflict', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    for (let index = 0; index < 10; index++) {
      await update(`tool-${index}`, map, [{ op: 'add', path: `/data/key-${index}`, value: 'x' }]);
    }
    expect(summary(await edit(map, (draft) => (draft.data.b = '2'), { dryRun: true }))).toEqual([
      'add data.b',
    ]);
    expect(summary(await edit(map, (draft) => (draft.data['key-0'] = 'y')))).toEqual([
      'replace data.key-0 from tool-0',
    ]);
  });

  test('an entry at another API version loses its field, and the review names it', async () => {
    const scaler = {
      apiVersion: 'autoscaling/v1',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'scaler', namespace },
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'none' },
        maxReplicas: 4,
        targetCPUUtilizationPercentage: 50,
      },
    };
    await apply('git', scaler);
    const atV2 = { ...scaler, apiVersion: 'autoscaling/v2' };
    const result = await edit(
      atV2,
      (draft) => (draft.spec.metrics[0].resource.target.averageUtilization = 70),
    );
    expect(summary(result)).toEqual(['replace spec.metrics from git']);

    await edit(scaler, (draft) => (draft.spec.targetCPUUtilizationPercentage = 80));
    await edit(atV2, (draft) => (draft.spec.maxReplicas = 6));
    expect((await live(scaler)).spec).toMatchObject({ maxReplicas: 6, targetCPUUtilizationPercentage: 80 });
  });
});
