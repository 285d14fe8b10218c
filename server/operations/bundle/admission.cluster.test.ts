import { beforeEach, expect, test } from 'vitest';
import { planOf } from '#core/bundle/plan.ts';
import { injectSidecar, pinImage, stamp } from '#test/admission.ts';
import { runBundle } from '#test/bundles.ts';
import { apply, client, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { live } from '#test/editing.ts';
import { deployment } from '#test/objects.ts';

let namespace, base;
beforeEach(async () => {
  namespace = await newNamespace();
  base = deployment(namespace);
});

const mutate = (handler) => webhooks.mutating({ namespace, resources: ['deployments'] }, handler);
const app = (replicas) => ({ ...base, spec: { ...base.spec, replicas } });
const run = (object, options = {}) => runBundle(client, [object], options);
const images = async () => (await live(base)).spec.template.spec.containers.map(({ image }) => image);

test.each([
  ['adds a sidecar', injectSidecar],
  ['pins the image', pinImage('shop/api:pinned')],
])('a bundle settles under a webhook that %s', async (_, handler) => {
  await mutate(handler);
  await run(app(2));
  const stored = await images();
  expect((await run(app(2), { dryRun: true })).objects).toMatchObject([{ result: 'unchanged', changes: [] }]);
  expect((await run(app(2))).objects).toMatchObject([{ result: 'unchanged' }]);
  expect(await images()).toEqual(stored);
});

test.each([
  ['another manager', (object) => apply('scaler', object)],
  ['a client-side kubectl apply', (object) => kubectl(['apply', '-f', '-'], JSON.stringify(object))],
])('a plan takes a field from %s under webhooks that rewrite each write', async (_, applyFirst) => {
  await mutate(injectSidecar);
  await mutate(stamp('/metadata'));
  await applyFirst(app(3));
  const plan = planOf((await run(app(2), { dryRun: true })).objects);
  expect((await run(app(2), { plan, take: plan.takes })).objects).toMatchObject([{ result: 'configured' }]);
  expect((await live(base)).spec.replicas).toBe(2);
  expect(await images()).toEqual(['shop/api:1', 'mesh:1']);
});
