import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startControlPlane } from '#sandbox/control-plane/control-plane.ts';
import { readInputs } from '#server/cli/apply-input.ts';
import { outcomeOf, runBundle } from '#test/bundles.ts';
import { corpus } from '#test/cluster.ts';
import { configMap } from '#test/objects.ts';
import { seededChoices } from '#test/random-edits.ts';
import { applyBundle } from './apply.ts';

// Its own, because these tests restart the API server and need an empty cluster.
let plane;
beforeAll(async () => {
  plane = await startControlPlane(() => {}, { controllers: false });
});
afterAll(() => plane?.stop());

test('a bundle can be started before the API server is listening', async () => {
  const waits = [];
  let running: Promise<unknown> | undefined;
  await plane.restartApiServer(async () => {
    const options = { waitForCluster: true, minNodes: 0 };
    running = runBundle(plane.client, [configMap('kube-public')], options, ({ waitingFor = [] }) =>
      waits.push(...waitingFor),
    );
    await expect.poll(() => waits.join()).toMatch(/the API server.*refused/);
  });
  expect(await running).toMatchObject({ ok: true, message: '1 created.' });
});

test.skipIf(!corpus)(
  'kube-prometheus goes onto an empty cluster in any order, and is then unchanged',
  async () => {
    const { below } = seededChoices(1);
    const files = (await readInputs([join(corpus, 'kube-prometheus')], true))
      .map((file) => ({ file, rank: below(1e6) }))
      .toSorted((a, b) => a.rank - b.rank)
      .map(({ file }) => file);
    expect(await outcomeOf(applyBundle(plane.client, files, {}))).toMatchObject({
      ok: true,
      message: '131 created.',
    });
    expect(await outcomeOf(applyBundle(plane.client, files, {}))).toMatchObject({
      ok: true,
      message: '131 unchanged.',
    });
  },
);
