import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { isFailure } from '#core/api/failure.ts';
import { locate } from '#core/fields/locate.ts';
import { equal } from '#core/json/value.ts';
import { until } from '#sandbox/until.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { hasHelm } from '#test/binaries.ts';
import { client, installCrd, kubeconfig, kubectl, newNamespace } from '#test/cluster.ts';
import { live, open } from '#test/editing.ts';
import { createChart, helmIn, UPGRADES } from '#test/helm.ts';
import { widget, widgetCrd } from '#test/objects.ts';
import { randomEdit, seededChoices } from '#test/random-edits.ts';
import '#test/source.ts';

const ROUNDS = Number(process.env.KADASTRE_EDITS ?? 4);
const MARKS =
  /^\/metadata\/(labels\/app.kubernetes.io~1managed-by|annotations\/(meta.helm.sh|deployment.k)|(labels|annotations)$)/;

beforeAll(() => installCrd(widgetCrd('helm.test')));

/** Saves one valid edit that leaves the object in its release, and gives its changes with their final forecasts. */
async function editAtRandom(object, choices) {
  for (;;) {
    const { view, save } = await open(object);
    let draft;
    const change = (manifest) => {
      if (!draft) randomEdit((draft = structuredClone(manifest)), choices);
      for (const key of Object.keys(manifest)) delete manifest[key];
      Object.assign(manifest, draft);
    };
    try {
      let { changes } = await save(change, { dryRun: true });
      if (changes.length === 0 || changes.some(({ pointer }) => MARKS.test(pointer))) continue;
      await until(`the source of ${view.uid}`, async () => {
        ({ changes } = await save(change, { dryRun: true }));
        expect(
          changes.filter(({ forecast }) => forecast.provisional && forecast.verdict === 'unknown'),
        ).toEqual([]);
      });
      await save(change);
      return changes;
    } catch (error) {
      if (!isFailure(error, 'invalid', 'bad-request')) throw error;
    }
  }
}

function valueOf({ op, path }, object, shape) {
  const value = locate(object, shape, path)?.value;
  return op === 'reorder' ? value?.map((item) => item.name ?? item.port ?? item) : value;
}

test.skipIf(!hasHelm).each(UPGRADES)(
  'forecasts of random edits agree with a Helm upgrade, server-side: $serverSide',
  { timeout: 60_000 * ROUNDS },
  async ({ serverSide, flags }) => {
    const choices = seededChoices(Number(process.env.KADASTRE_SEED ?? 1));
    const namespace = await newNamespace();
    const { home, helm } = await helmIn(kubeconfig, namespace);
    const chart = await createChart(home);
    const parts = [
      { name: 'wheel', model: 'a' },
      { name: 'seat', model: 'b' },
    ];
    const custom = widget('helm.test/v1', namespace, { size: 1, steps: ['x', 'y'], parts });
    await writeFile(join(chart, 'templates', 'widget.yaml'), JSON.stringify(custom));
    const upgrade = () => helm(['upgrade', '--install', 'shop', chart, '--set=replicaCount=0', ...flags]);
    await upgrade();
    const objects = [
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace, name: 'shop' } },
      { apiVersion: 'v1', kind: 'Service', metadata: { namespace, name: 'shop' } },
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'cache' } },
      custom,
    ];

    const tally = {};
    for (let round = 0; round < ROUNDS; round++) {
      const edits = [];
      for (const object of objects)
        edits.push({ object, changes: await editAtRandom(object, choices), edited: await live(object) });
      const errors = await upgrade().then(
        () => '',
        ({ stderr }) => stderr,
      );

      for (const { object, changes, edited } of edits) {
        const [upgraded, shape] = [await live(object), await shapeOf(client, object)];
        const story = JSON.stringify({ changes, errors });
        const isRefused = new RegExp(`Kind=${object.kind}|kind ${object.kind}`).test(errors);
        for (const { forecast } of changes) tally[forecast.verdict] = (tally[forecast.verdict] ?? 0) + 1;
        expect
          .soft(
            changes.some(({ forecast }) => forecast.verdict === 'blocks'),
            story,
          )
          .toBe(isRefused);
        for (const change of isRefused ? [] : changes) {
          const isKept = equal(valueOf(change, edited, shape), valueOf(change, upgraded, shape));
          expect
            .soft(change.forecast.verdict, `${change.pointer} ${story}`)
            .toBe(isKept ? 'stays' : 'reverted');
        }
        if (isRefused) await kubectl(['delete', '-n', namespace, '-f', '-'], JSON.stringify(object));
      }
      if (errors) await upgrade();
    }
    expect(tally.stays).toBeGreaterThan(0);
    expect(serverSide ? tally.blocks : tally.reverted).toBeGreaterThan(0);
  },
);
