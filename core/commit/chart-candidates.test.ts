import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { renderedAs } from '#core/drift/rendered.ts';
import { applicationRecipe } from '#core/reconcilers/argocd/recipe.ts';
import { withEdits } from '#core/source/files.ts';
import { readYaml } from '#core/yaml/read.ts';
import { hasHelm } from '#test/binaries.ts';
import {
  createHotfixChart,
  first,
  fixBetween,
  fixOf,
  helmTemplate,
  HOTFIXES,
  named,
  NUMBERS,
} from '#test/chart-hotfixes.ts';
import { filesIn, lookupAmong, programs } from '#test/source.ts';
import { placeFixes } from './place.ts';
import { partsOf, withGuess } from './value-guesses.ts';
import { assignmentsBetween, mergedValues, withAssignments } from './values-edit.ts';

const PROD =
  '# Production\r\nreplicaCount: 2 # at night\r\n\r\nresources:\r\n  limits:\r\n    memory: 64Mi\r\n';

describe.skipIf(!hasHelm)(
  'a hotfix of a chart in an Application',
  { timeout: 120_000 * NUMBERS.length },
  () => {
    let root, chart;
    beforeAll(async () => {
      root = await mkdtemp(join(tmpdir(), 'kadastre-chart-'));
      chart = await createHotfixChart(root);
    });
    afterAll(() => rm(root, { recursive: true }));

    async function place(name, edit, helm = { valueFiles: ['../prod.yaml'] }, rest = {}) {
      const source = { repoURL: 'https://git.test/shop', path: 'shop', helm };
      const reconciler = {
        kind: 'Application',
        metadata: { name: 'shop' },
        spec: { source, destination: { namespace: 'prod' } },
      };
      const recipe = await applicationRecipe(reconciler, lookupAmong([]));
      const files = withEdits(filesIn(root), new Map([['prod.yaml', PROD]]));
      const inputs = { reconciler, filesOf: () => files, programs };
      return placeFixes({ recipe, inputs, fixes: [fixOf(await recipe.render(inputs), name, edit)], ...rest });
    }

    test.each(HOTFIXES)('goes into the values file: %s', async (_, name, key, edit) => {
      for (const n of NUMBERS) {
        const placed = await place(name, (object) => edit(object, n));
        expect(placed).toMatchObject({ proof: 'exact', unplaced: [], files: [{ path: 'prod.yaml' }] });
        const [{ after }] = placed.files;
        expect(readYaml(after)).toHaveProperty(key);
        const kept = PROD.split('\r\n').filter((line) => !line.includes(`${key.split('.').at(-1)}:`));
        expect(after.split('\r\n')).toEqual(expect.arrayContaining(kept));

        const expected = await helmTemplate(chart, PROD);
        edit(named(expected, name), n);
        expect(await helmTemplate(chart, after)).toEqual(expected);
      }
    });

    test('says that a checksum follows it', async () => {
      const { warnings } = await place('queue', (object) => (object.data.depth = '20'));
      expect(warnings).toContainEqual(
        expect.stringMatching(/worker a new checksum\/queue, so its Pods are replaced/),
      );
    });

    test('takes no digest that a value gives for a checksum', async () => {
      const helm = { valuesObject: { podAnnotations: { commit: 'a'.repeat(40) } } };
      const placed = await place(
        'shop',
        (o) => (o.spec.template.metadata.annotations.commit = 'b'.repeat(40)),
        helm,
      );
      expect(placed.reconciler.spec.source.helm.valuesObject.podAnnotations.commit).toBe('b'.repeat(40));
    });

    test('is wider if its value sets another object too', async () => {
      const placed = await place('shop', (object) => (first(object).ports[0].containerPort = 8080));
      expect(placed.proof).toBe('wider');
      expect(placed.alsoChanges.join()).toContain('Service');
    });

    test.each(['fixed', 'shouted'])('has no place if the template decides the field: %s', async (key) => {
      const placed = await place('settings', (object) => (object.data[key] = 'other'));
      expect(placed).toMatchObject({
        proof: 'none',
        unplaced: [{ reason: expect.stringContaining('No value of the chart') }],
      });
    });

    test.each([
      [{}, { valuesObject: { replicaCount: 5 } }],
      [{ values: '# Ours\nreplicaCount: 3\n' }, { values: '# Ours\nreplicaCount: 5\n' }],
      [
        { valueFiles: ['../prod.yaml'], parameters: [{ name: 'replicaCount', value: '3' }] },
        { valueFiles: ['../prod.yaml'], parameters: [{ name: 'replicaCount', value: '5' }] },
      ],
    ])("goes into the Application's own values (%#)", async (helm, expected) => {
      const placed = await place('shop', (object) => (object.spec.replicas = 5), helm);
      expect(placed).toMatchObject({ proof: 'exact', files: [] });
      expect(placed.reconciler.spec.source.helm).toEqual(expected);
    });

    test("goes into the chart's values.yaml only if the Application cannot take it", async () => {
      const placed = await place(
        'shop',
        (object) => (object.spec.replicas = 5),
        {},
        { reconcilerObstacle: 'No.' },
      );
      const [{ path, before, after }] = placed.files;
      expect(path).toBe('shop/values.yaml');
      expect(after).toBe(before.replace('replicaCount: 1', 'replicaCount: 5'));
    });
  },
);

// Each scalar of the values is changed in turn. What that does to the objects is a hotfix that a value can set.
test.skipIf(!process.env.KADASTRE_CHART)(
  'what any value of a chart sets is placed in its values',
  { timeout: 3_600_000 },
  async () => {
    const reconciler = {
      kind: 'Application',
      metadata: { name: 'shop' },
      spec: { source: { repoURL: 'https://git.test/shop', path: '.' } },
    };
    const recipe = await applicationRecipe(reconciler, lookupAmong([]));
    const files = filesIn(process.env.KADASTRE_CHART);
    const helm = (input) => programs.helm({ ...input, withHooks: false });
    const inputs = { reconciler, filesOf: () => files, programs: { helm } };
    const before = await recipe.render(inputs);
    const values = mergedValues((await recipe.charts(inputs))[0].layers);
    const outcomes = {};
    for (const { steps, value } of partsOf(values)) {
      if (typeof value === 'object' || typeof value === 'boolean') continue;
      const changed = withGuess(values, [
        { steps, value: typeof value === 'number' ? value + 7 : `${value}x` },
      ]);
      const given = { ...inputs, values: withAssignments({}, assignmentsBetween(values, changed)) };
      const after = await recipe.render(given).catch(() => before);
      if (after.length !== before.length || !before.every((object) => renderedAs(after, object))) continue;
      const fixes = before.map((object) => fixBetween(object, renderedAs(after, object)));
      if (fixes.every(({ changes }) => changes.length === 0)) continue;
      const placed = await placeFixes({ recipe, inputs, fixes });
      const isRight = placed.proof === 'exact' && placed.unplaced.length === 0;
      outcomes[steps.join('.')] = isRight;
      console.log(steps.join('.'), isRight ? 'is placed' : placed);
      if (isRight) expect(await recipe.render({ ...inputs, reconciler: placed.reconciler })).toEqual(after);
    }
    const missed = Object.keys(outcomes).filter((key) => !outcomes[key]);
    console.log(`${Object.keys(outcomes).length} values change a field.`);
    expect(missed).toEqual([]);
  },
);
