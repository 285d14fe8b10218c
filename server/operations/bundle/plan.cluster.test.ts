import { beforeEach, describe, expect, test } from 'vitest';
import { applySetId, PART_OF, parentRef } from '#core/bundle/apply-set.ts';
import { planOf } from '#core/bundle/plan.ts';
import { filesOf, outcomeOf, runBundle } from '#test/bundles.ts';
import { runCli } from '#test/cli.ts';
import { uniqueName } from '#test/cluster-tools.ts';
import { apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { configMap } from '#test/objects.ts';
import { deleteBundle, listBundles, readMembers } from './named.ts';

const KEEP = { annotations: { 'kadastre/apply-only': 'true' } };
const OUT_OF_DATE = 'The plan is out of date';

let namespace, bundle;
beforeEach(async () => {
  namespace = await newNamespace();
  bundle = { name: uniqueName('shop'), namespace };
});

const map = (name, data = {}, metadata = {}) => configMap(namespace, data, { name, ...metadata });
const secret = (password) => ({ ...map('login', { password: btoa(password) }), kind: 'Secret' });
const run = (objects, options = {}) => runBundle(client, objects, { ...bundle, prune: true, ...options });
const remove = (options = {}) => outcomeOf(deleteBundle(client, bundle, options));
const planFor = async (objects, options = {}) =>
  planOf((await run(objects, { ...options, dryRun: true })).objects);
const inNamespace = (...args) => kubectl(['-n', namespace, ...args]);
const exists = (object) =>
  live(object).then(
    ({ metadata }) => !metadata.deletionTimestamp,
    () => false,
  );

describe('a run with a plan', () => {
  test('deletes no member that was added since, and nothing else either', async () => {
    await run([map('a'), map('old')]);
    const [plan, deletion] = [await planFor([map('a')]), planOf((await remove({ dryRun: true })).objects)];
    await run([secret('x')], { prune: false });
    const refusal = {
      ok: false,
      message: expect.stringContaining(`${OUT_OF_DATE}: Secret ${namespace}/login`),
    };
    expect(await run([map('a')], { plan })).toMatchObject(refusal);
    expect(await remove({ plan: deletion })).toMatchObject(refusal);
    expect(await readMembers(client, bundle)).toHaveLength(3);
    expect(await listBundles(client, namespace)).toMatchObject([{ deleting: false }]);
    expect((await run([map('a')], { plan: await planFor([map('a')]) })).results).toEqual({
      a: 'unchanged',
      old: 'pruned',
      login: 'pruned',
    });
  });

  test('does not delete a Namespace that it showed as kept', async () => {
    const space = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: uniqueName('lodged') } };
    await run([map('a'), space]);
    await apply('someone', configMap(space.metadata.name, {}, { name: 'lodger' }));
    const plan = await planFor([map('a')]);
    await kubectl(['-n', space.metadata.name, 'delete', 'cm/lodger']);
    expect((await run([map('a')], { plan })).message).toContain(OUT_OF_DATE);
    expect(await exists(space)).toBe(true);
  });

  test('deletes no run of a hook that it did not show', async () => {
    const annotations = { 'argocd.argoproj.io/hook': 'PreSync' };
    const objects = [map('a'), { ...map('a'), metadata: { namespace, generateName: 'hook-', annotations } }];
    await run(objects);
    const plan = await planFor(objects);
    expect((await run(objects, { plan })).ok).toBe(true);
    expect((await run(objects, { plan })).message).toContain(`${OUT_OF_DATE}: ConfigMap ${namespace}/hook-`);
    expect(await readMembers(client, bundle)).toHaveLength(3);
  });

  test('recreates only the object that it showed', async () => {
    const frozen = (a) => [{ ...map('frozen', { a }), immutable: true }];
    const options = { recreate: true, prune: false };
    await run(frozen('1'));
    const plan = await planFor(frozen('2'), options);
    await run(frozen('3'), options);
    expect((await run(frozen('2'), { ...options, plan })).of.frozen.message).toContain(OUT_OF_DATE);
    expect((await live(map('frozen'))).data).toEqual({ a: '3' });
    const again = await run(frozen('2'), { ...options, plan: await planFor(frozen('2'), options) });
    expect(again.results).toEqual({ frozen: 'recreated' });
  });

  test.each([
    ['a value', (a) => map('login', { a })],
    ['a hidden value', secret],
  ])('takes %s only as it was shown, and keeps it whatever it is', async (_, holding) => {
    await apply('scaler', holding('3'));
    const ours = [holding('2')];
    const plan = await planFor(ours);
    await apply('scaler', holding('8'));
    for (const options of [{ take: plan.takes }, { plan, take: plan.takes }, { plan, forceConflicts: true }])
      expect((await run(ours, options)).of.login.message).toContain(OUT_OF_DATE);
    expect((await run(ours, { plan, keep: plan.takes })).ok).toBe(true);
    expect((await live(ours[0])).data).toEqual(holding('8').data);
    await run(ours, { plan: await planFor(ours), forceConflicts: true });
    expect((await live(ours[0])).data).toEqual(ours[0].data);
  });
});

describe('what is kept', () => {
  test('a run that fails says that it pruned nothing', async () => {
    await run([map('old')]);
    expect((await run([map('a', { 'no spaces': '1' })])).message).toMatch(/^Nothing was pruned.* 1 failed/);
    expect(await exists(map('old'))).toBe(true);
  });

  test("Argo CD's Prune=false outlasts a prune and a deletion, and Delete=false a deletion", async () => {
    const marked = (name, options) =>
      map(name, {}, { annotations: { 'argocd.argoproj.io/sync-options': options } });
    await run([map('a'), marked('p', 'Validate=false, Prune=false'), marked('d', 'Delete=false')]);
    expect((await run([map('a')], { dryRun: true })).results).toEqual({
      a: 'unchanged',
      p: 'kept',
      d: 'pruned',
    });
    expect((await remove()).results).toEqual({ a: 'pruned', p: 'kept', d: 'kept' });
  });

  test.each([undefined, 'ci'])(
    "an operator's child is no member, with the manager %s",
    async (fieldManager) => {
      await run([map('a'), map('b')], { fieldManager });
      await apply('operator', map('child', {}, { labels: (await live(map('a'))).metadata.labels }));
      expect((await run([map('a')], { fieldManager })).results).toEqual({ a: 'unchanged', b: 'pruned' });
      expect((await remove()).results).toEqual({ a: 'pruned' });
    },
  );

  test('a mark that is added during a prune keeps its object, and the Namespace of that', async () => {
    const space = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    const [marked, lodged, bare] = ['marked', 'lodged', 'bare'].map((name) => uniqueName(name));
    const data = configMap(marked, {}, { name: 'data' });
    const first = map('first', {}, { annotations: { 'argocd.argoproj.io/sync-wave': '1' } });
    await run([map('a'), first, data, ...[marked, lodged, bare].map(space)]);
    async function request(sent) {
      if (sent.method === 'DELETE' && sent.path.includes('first')) {
        await kubectl(['-n', marked, 'annotate', 'cm/data', 'kadastre/apply-only=true']);
        await apply('someone', configMap(lodged, {}, { name: 'lodger' }));
      }
      return client.request(sent);
    }
    const { results } = await runBundle({ ...client, request }, [map('a')], { ...bundle, prune: true });
    expect(results).toMatchObject({ data: 'kept', [marked]: 'kept', [lodged]: 'kept', [bare]: 'pruned' });
    expect(await exists(data)).toBe(true);
  });

  test.each([undefined, 'other'])(
    'a record that names no manager keeps its members through an apply by %s',
    async (fieldManager) => {
      await run([map('a')], { fieldManager: 'ci' });
      await inNamespace('patch', `cm/kadastre-bundle-${bundle.name}`, '-p', '{"data":null}');
      await run([map('b')], { fieldManager, prune: false });
      expect((await remove()).results).toEqual({ a: 'pruned', b: 'pruned' });
    },
  );

  test('a record that names no manager still has the members of a custom one', async () => {
    await run([map('a')], { fieldManager: 'ci' });
    await inNamespace('patch', `cm/kadastre-bundle-${bundle.name}`, '-p', '{"data":null}');
    expect((await remove()).results).toEqual({ a: 'pruned' });
  });
});

test('-n refuses a file for another namespace, and with --name warns', async () => {
  const other = await newNamespace();
  const [{ text: stdin }] = filesOf([map('a')]);
  const cli = (...flags) => runCli(['apply', '-f', '-', '-n', other, ...flags], { stdin });
  await expect(kubectl(['apply', '-f', '-', '-n', other], stdin)).rejects.toThrow(/does not match/);
  expect(await cli()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`names the namespace ${namespace}`),
  });
  expect(await exists(map('a'))).toBe(false);
  expect(await cli('--name', 'shop')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(`put objects in ${namespace}`),
  });
});

describe("a bundle's identity", () => {
  test('is found from its members, listed where they are, and named to another bundle', async () => {
    const other = await newNamespace();
    const objects = [map('a'), configMap(other, {}, { name: 'b' })];
    await run(objects);
    expect(await run(objects, { namespace: other })).toMatchObject({
      record: { namespace },
      results: { a: 'unchanged', b: 'unchanged' },
    });
    expect(await listBundles(client, other)).toMatchObject([
      { ...bundle, namespaces: [namespace, other].toSorted() },
    ]);
    expect((await run(objects, { name: 'thief' })).of.b.message).toContain(
      `another bundle: ${bundle.name}, recorded in the namespace ${namespace}`,
    );
  });

  test('is not lent to a copy for another namespace that shares an object', async () => {
    const staging = await newNamespace();
    await run([map('shared'), map('app')]);
    const copy = await run([map('shared'), configMap(staging, {}, { name: 'app' })], { namespace: staging });
    expect(copy).toMatchObject({ ok: false, record: { namespace: staging } });
    const script = await run([map('shared')], { namespace: staging, enforceNamespace: true });
    expect(script.results).toEqual({ shared: 'failed' });
    expect(await exists(map('app'))).toBe(true);
  });

  test.each([
    ['was deleted', () => remove()],
    ['lost its record', () => inNamespace('delete', `cm/kadastre-bundle-${bundle.name}`)],
  ])('lets go of what it kept when it %s', async (_, end) => {
    await run([map('data', { a: '1', b: '1' }, KEEP)]);
    await end();
    const next = (a, b) => run([map('data', { a, b }, KEEP)], { name: 'next' });
    expect([(await next('2', '1')).ok, (await next('2', '2')).ok]).toEqual([true, true]);
    expect(await live(map('data'))).toMatchObject({
      data: { a: '2', b: '2' },
      metadata: { labels: { [PART_OF]: applySetId(parentRef('next', namespace)) } },
    });
  });

  test('says that a deletion did not finish, until it is applied again', async () => {
    await run([map('a')]);
    const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'patch'] }];
    const user = await userWith(rules, namespace);
    expect((await outcomeOf(deleteBundle(user.client, bundle, {}))).ok).toBe(false);
    expect(await listBundles(user.client, namespace)).toMatchObject([{ deleting: true }]);
    await run([map('a')]);
    expect(await listBundles(client, namespace)).toMatchObject([{ deleting: false }]);
  });
});
