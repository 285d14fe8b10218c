import { beforeAll, describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { apply, client, installCrd, kubectl, newNamespace } from '#test/cluster.ts';
import { edit, heldBy, live } from '#test/editing.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';
import { repairOwnership } from './ownership.ts';

const US = { manager: 'kadastre-edit', operation: 'Apply' };
const GIT = { manager: 'git', operation: 'Apply' };
const pod = (object) => object.spec.template.spec;
const repair = (object, request, as = client) => repairOwnership(as, refOf(object), request);
let namespace;
beforeAll(async () => {
  namespace = await newNamespace();
});

describe('release', () => {
  test('replicas stays as it is, and neither a value nor the generation changes', async () => {
    const app = await apply('git', deployment(namespace, undefined, { replicas: 2 }));
    await edit(app, (draft) => (draft.spec.replicas = 5));
    const before = await live(app);
    const { fields } = await repair(app, { action: 'release', from: US, pointers: ['/spec/replicas'] });
    expect(fields).toMatchObject([{ pointer: '/spec/replicas', owners: [] }]);
    const after = await live(app);
    expect([manifestOf(after), after.metadata.generation]).toEqual([
      manifestOf(before),
      before.metadata.generation,
    ]);
    expect(await heldBy(app)).toEqual([]);
  });

  test('lets the owner remove a sidecar that it adopted from us', async () => {
    const app = deployment(namespace);
    await apply('git', app);
    await edit(app, (draft) => pod(draft).containers.push({ name: 'tap', image: 'tap:1' }));
    const adopted = structuredClone(app);
    pod(adopted).containers.push({ name: 'tap', image: 'tap:2' });
    await apply('git', adopted, { force: true });
    await expect(apply('git', app)).rejects.toThrow(/image: Required/);

    await repair(app, { action: 'release', from: US, pointers: ['/spec/template/spec/containers/1'] });
    expect(pod(await apply('git', app)).containers).toHaveLength(1);
  });

  test('lets the owner drop a probe that we edited inside', async () => {
    const app = deployment(namespace, [
      { name: 'api', image: 'api:1', livenessProbe: { tcpSocket: { port: 80 } } },
    ]);
    await apply('git', app);
    await edit(app, (draft) => (pod(draft).containers[0].livenessProbe.timeoutSeconds = 9));
    delete pod(app).containers[0].livenessProbe;
    await expect(apply('git', app)).rejects.toThrow(/must specify a handler/);

    await repair(app, { action: 'release', from: US });
    expect(pod(await apply('git', app)).containers[0].livenessProbe).toBeUndefined();
  });

  test('of the last entry is refused, since tracking would stop', async () => {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    await expect(repair(map, { action: 'release', from: GIT })).rejects.toThrow(/stops recording/);
    expect(await heldBy(map, 'git')).toEqual(['data.a']);
  });

  test('removes an entry for an API version that is gone, and that entry alone', async () => {
    await installCrd(widgetCrd('gone.test', ['v2', 'v1']));
    const old = widget('gone.test/v1', namespace, { note: 'a' });
    const current = { ...old, apiVersion: 'gone.test/v2', spec: { size: 1 } };
    await apply('old', old);
    await apply('git', current);
    await installCrd(widgetCrd('gone.test', ['v2']));
    await expect.poll(() => kubectl(['get', '--raw', '/apis/gone.test/v1']).catch(() => 'gone')).toBe('gone');

    await repair(current, {
      action: 'release',
      from: { manager: 'old', operation: 'Apply', apiVersion: 'gone.test/v1' },
    });
    const { metadata, spec } = await live(current);
    expect([metadata.managedFields.map(({ manager }) => manager), spec.note]).toEqual([['git'], 'a']);
  });
});

describe('hand over', () => {
  test("a field is then the other's: its next unforced apply sets it, or deletes it, as the preview warns", async () => {
    const manifest = configMap(namespace, { a: '1' });
    await edit(await apply('git', manifest), (draft) => (draft.data = { a: 'hotfix', b: 'extra' }));
    await expect(apply('git', manifest)).rejects.toMatchObject({ code: 'conflict' });

    const { warnings } = await repair(manifest, { action: 'hand-over', from: US, to: GIT });
    expect(warnings.join()).toMatch(/deletes what it owns and does not declare/);
    expect((await live(manifest)).data).toEqual({ a: 'hotfix', b: 'extra' });
    expect((await apply('git', manifest)).data).toEqual({ a: '1' });
  });

  test('replicas go to an autoscaler, and survive being dropped from the manifest', async () => {
    const app = deployment(namespace, undefined, { replicas: 4 });
    await apply('git', app);
    const to = { manager: 'kube-controller-manager', operation: 'Update', subresource: 'scale' };
    await repair(app, { action: 'hand-over', from: GIT, to, pointers: ['/spec/replicas'] });
    delete app.spec.replicas;
    expect((await apply('git', app)).spec.replicas).toBe(4);
  });
});

test('a key stuck since kubectl apply goes after the adoption', async () => {
  const manifest = configMap(namespace, { a: '1', stuck: '2' });
  await kubectl(['apply', '-f', '-'], JSON.stringify(manifest));
  const applyWithout = () => apply('git', { ...manifest, data: { a: '1' } });
  expect((await applyWithout()).data.stuck).toBe('2');

  await repair(manifest, {
    action: 'adopt',
    from: { manager: 'kubectl-client-side-apply', operation: 'Update' },
    to: GIT,
  });
  await applyWithout();
  expect((await live(manifest)).data).toEqual({ a: '1' });
});

describe('guards', () => {
  async function hotfixed() {
    const map = await apply('git', configMap(namespace, { a: '1' }));
    await edit(map, (draft) => (draft.data.b = '2'));
    return live(map);
  }

  test('a preview writes nothing, and a repair moves no more than was previewed', async () => {
    const map = await hotfixed();
    const { id } = await repair(map, { action: 'release', from: US, dryRun: true });
    expect((await live(map)).metadata.resourceVersion).toBe(map.metadata.resourceVersion);
    await edit(map, (draft) => (draft.data.c = '3'));
    await expect(repair(map, { action: 'release', from: US, expect: id })).rejects.toMatchObject({
      code: 'stale',
    });
    expect(await heldBy(map)).toEqual(['data.b', 'data.c']);
  });

  test('entries that the server ignores as malformed are an error', async () => {
    const map = await hotfixed();
    const spoil = (operation) =>
      operation.op === 'add'
        ? { ...operation, value: { ...operation.value, fieldsType: 'Unknown' } }
        : operation;
    const faulty = {
      ...client,
      request: (request) =>
        client.request(request.method === 'PATCH' ? { ...request, body: request.body.map(spoil) } : request),
    };
    await expect(repair(map, { action: 'hand-over', from: US, to: GIT }, faulty)).rejects.toThrow(
      /did not store/,
    );
  });

  test.each([
    [{ action: 'release', from: { manager: 'nobody', operation: 'Apply' } }, /holds nothing/],
    [{ action: 'release', from: US, pointers: ['/data/missing'] }, /has no field/],
    [{ action: 'release', from: US, pointers: ['/data/a'] }, /does not hold data.a/],
    [{ action: 'release', from: US, pointers: [] }, /at least one/],
    [{ action: 'hand-over', from: US }, /Name the manager/],
    [{ action: 'adopt', from: US, to: GIT }, /from an Update manager/],
  ])('%j is refused', async (request, cause) => {
    await expect(repair(await hotfixed(), request)).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(cause),
    });
  });
});
