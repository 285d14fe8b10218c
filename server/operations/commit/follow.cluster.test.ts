import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { helmRelease } from '#core/reconcilers/flux/helm-release.ts';
import { kustomization } from '#core/reconcilers/flux/kustomization.ts';
import { release } from '#core/reconcilers/helm/helm.ts';
import { readYaml } from '#core/yaml/read.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { buildOf } from '#server/operations/source/build.ts';
import { findSource } from '#server/operations/source/find.ts';
import { hasHelm } from '#test/binaries.ts';
import {
  createHotfixChart,
  first,
  fixOf,
  helmTemplate,
  HOTFIXES,
  named,
  NUMBERS,
} from '#test/chart-hotfixes.ts';
import { runCli } from '#test/cli.ts';
import { client, kubeconfig, newNamespace } from '#test/cluster.ts';
import { edit, live } from '#test/editing.ts';
import { makeRepository } from '#test/git.ts';
import { deployFromRepository } from '#test/gitops.ts';
import { helmIn } from '#test/helm.ts';
import { filesFrom, lookupAmong, programs } from '#test/source.ts';
import { placeFollowing } from './follow.ts';
import { previewCommit } from './preview.ts';

const PASSWORD = 'correct-horse';
const build = (source) => buildOf(source, 'next');

describe.skipIf(!hasHelm)('a hotfix of a release', { timeout: 120_000 * NUMBERS.length }, () => {
  const OPEN = { replicaCount: 2, resources: { limits: { memory: '64Mi' } } };
  const HIDDEN = {
    password: PASSWORD,
    colour: 'red',
    volumes: [{ name: 'own', secret: { secretName: PASSWORD } }],
  };
  const CONFIG = writeYaml({ ...OPEN, ...HIDDEN });
  let namespace, chart, helm, home;

  beforeAll(async () => {
    namespace = await newNamespace();
    ({ home, helm } = await helmIn(kubeconfig, namespace));
    chart = await createHotfixChart(home);
    await writeFile(join(home, 'config.yaml'), CONFIG);
    await helm(['install', 'shop', chart, `--values=${join(home, 'config.yaml')}`]);
  }, 120_000);

  async function place(type, object, name, change, { lookup = lookupIn(client), repositories } = {}) {
    const source = await findSource(
      { ...client, repositories },
      [{ type, ref: refOf(object), object }],
      lookup,
    );
    const built = await build(source);
    return placeFollowing(built, [fixOf(built.objects, name, change)], { build });
  }
  const placeInRelease = (name, change) =>
    place(release, { metadata: { namespace, name: 'shop' } }, name, change);

  test.each(HOTFIXES.filter(([, name]) => name !== 'cache'))(
    'gives values to merge: %s',
    async (_, name, key, change) => {
      for (const n of NUMBERS) {
        const placed = await placeInRelease(name, (object) => change(object, n));
        expect(placed).toMatchObject({ proof: 'exact', unplaced: [], files: [] });
        expect(placed.values).toHaveProperty(key);
        const expected = await helmTemplate(chart, CONFIG);
        change(named(expected, name), n);
        expect(await helmTemplate(chart, CONFIG, writeYaml(placed.values))).toEqual(expected);
      }
    },
  );

  test('says that a subchart cannot be rendered', async () => {
    const { unplaced } = await placeInRelease('cache', (object) => (object.data.size = 'large'));
    expect(unplaced).toMatchObject([{ reason: expect.stringContaining('subchart') }]);
  });

  test('is wider if a template that asks the cluster reads the value too', async () => {
    const placed = await placeInRelease('queue', (object) => (object.data.seed = 'second'));
    expect(placed).toMatchObject({ proof: 'wider', values: { seed: 'second' } });
    expect(placed.alsoChanges).toEqual([expect.stringContaining('templates/kept.yaml')]);
  });

  describe('by a HelmRelease', () => {
    const FILE = (inNamespace) => `# The shop
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: ${inNamespace}
spec:
  valuesFrom: [{ kind: Secret, name: unread }]
  values:
    replicaCount: 2 # at night
    resources:
      limits:
        memory: 64Mi
`;

    /** The sandbox serves no HelmRelease, so it and the Flux objects above it are stand-ins. */
    async function placeInHelmRelease(name, change, { inGit = true, text = FILE(namespace) } = {}) {
      const repository = makeRepository({ 'apps/shop.yaml': text });
      const revision = `main@sha1:${repository.first}`;
      const metadata = { namespace, name: 'apps' };
      const flux = lookupAmong([
        {
          apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
          kind: 'Kustomization',
          metadata,
          spec: { path: './apps', sourceRef: { kind: 'GitRepository', name: 'apps' } },
          status: { lastAppliedRevision: revision },
        },
        {
          apiVersion: 'source.toolkit.fluxcd.io/v1',
          kind: 'GitRepository',
          metadata,
          spec: { url: repository.url, ref: { branch: 'main' } },
          status: { artifact: { revision } },
        },
      ]);
      const real = lookupIn(client);
      const lookup = { ...real, get: (ref) => (ref.apiVersion.includes('fluxcd') ? flux : real).get(ref) };
      const object = readYaml(FILE(namespace));
      if (inGit)
        object.metadata.labels = {
          'kustomize.toolkit.fluxcd.io/name': 'apps',
          'kustomize.toolkit.fluxcd.io/namespace': namespace,
        };
      return place(helmRelease, object, name, change, { lookup, repositories: repository.repositories });
    }

    /** Helm and then Kustomize, as the controller runs them. */
    async function deployed(text) {
      const { values, postRenderers: [{ kustomize }] = [{}] } = readYaml(text).spec;
      const objects = await helmTemplate(chart, writeYaml(HIDDEN), writeYaml(values));
      const files = {
        'kustomization.yaml': writeYaml({ resources: ['all.yaml'], ...kustomize }),
        'all.yaml': objects.map(writeYaml).join('---\n'),
      };
      return programs.kustomize(filesFrom(files), '');
    }

    test.each([
      ['a value that it has', 'shop', (o) => (o.spec.replicas = 5), '    replicaCount: 5 # at night\n'],
      ['a new value', 'shop', (o) => (first(o).image = 'nginx:1.30'), '    image:\n      tag: '],
      ['a value over valuesFrom', 'settings', (o) => (o.data.colour = 'green'), '    colour: green\n'],
      ['a field with no value', 'shop', (o) => (o.spec.minReadySeconds = 5), '  postRenderers:\n'],
      [
        "the template's own list item",
        'worker',
        (o) => (first(o).env[0].value = 'other'),
        '  postRenderers:\n',
      ],
      ["a subchart's field", 'cache', (o) => (o.data.size = 'large'), '  postRenderers:\n'],
      [
        'an item beside a secret one',
        'shop',
        (o) => o.spec.template.spec.volumes.push({ name: 'new' }),
        '  postRenderers:\n',
      ],
    ])('goes into its file: %s', async (_, name, change, line) => {
      const placed = await placeInHelmRelease(name, change);
      expect(placed).toMatchObject({ proof: 'exact', unplaced: [], files: [{ path: 'apps/shop.yaml' }] });
      const [{ before, after }] = placed.files;
      expect(after).toContain(line);
      expect(after).not.toContain(PASSWORD);
      expect(after).toMatch(/^# The shop\n[^]* # at night\n/);
      const expected = await deployed(before);
      change(named(expected, name));
      expect(await deployed(after)).toEqual(expected);
    });

    test('commits no part of a text that came from a Secret', async () => {
      const placed = await placeInHelmRelease(
        'settings',
        (o) => (o.data.url = o.data.url.replace('@db', '@replica')),
      );
      expect(placed).toMatchObject({ files: [], unplaced: [{ reason: expect.stringContaining('Secret') }] });
    });

    test.each([
      ['is in no source', () => ({ inGit: false })],
      ['is not as its source has it', () => ({ text: FILE(namespace).replace('Count: 2', 'Count: 3') })],
    ])('gives values to merge if it %s', async (why, options) => {
      const placed = await placeInHelmRelease('shop', (o) => (o.spec.replicas = 5), options());
      expect(placed).toMatchObject({
        files: [],
        values: { replicaCount: 5 },
        warnings: expect.arrayContaining([expect.stringContaining(why)]),
      });
    });
  });

  test('made in the cluster is what an upgrade with its values deploys', async () => {
    const app = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace, name: 'shop' } };
    await edit(app, (draft) => {
      first(draft).resources.limits.memory = '256Mi';
      draft.spec.template.spec.tolerations = [{ key: 'spot', operator: 'Exists' }];
    });
    const fixed = await live(app);
    const preview = await previewCommit(client, { objects: [{ ref: refOf(app) }] });
    expect(preview).toMatchObject({ proof: 'exact', files: [], unplaced: [] });
    expect(JSON.stringify(preview)).not.toContain(PASSWORD);

    const { status, stdout } = await runCli(['commit', 'deploy/shop', '-n', namespace, '--push']);
    expect([status, stdout]).toEqual([0, expect.stringContaining(writeYaml(preview.values))]);
    expect(stdout).toContain('nothing was committed or pushed');

    await writeFile(join(home, 'fix.yaml'), writeYaml(preview.values));
    await helm(['upgrade', 'shop', chart, '--reuse-values', `--values=${join(home, 'fix.yaml')}`]);
    expect((await live(app)).spec).toEqual(fixed.spec);
    expect((await previewCommit(client, { objects: [{ ref: refOf(app) }] })).changes).toEqual([]);
  });
});

test(
  "a fix that a Kustomization's own spec would override goes into that spec's file",
  { timeout: 120_000 },
  async () => {
    const namespace = await newNamespace();
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'settings' } };
    const inner = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { namespace: ${namespace}, name: inner }
spec:
  interval: 1h0m0s
  path: ./inner
  prune: false
  suspend: true
  sourceRef: { kind: GitRepository, name: git }
  images:
    - name: web
      newTag: v1 # pinned
  postBuild:
    substitute:
      ZONE: east
  patches:
    - target: { kind: ConfigMap }
      patch: |
        - op: replace
          path: /data/level
          value: info # quiet
`;
    const pod = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { namespace, name: 'web' },
      spec: { template: { spec: { containers: [{ name: 'web', image: 'web' }] } } },
    };
    const flux = await deployFromRepository(client, namespace, {
      'apps/inner.yaml': inner,
      'inner/settings.yaml': writeYaml({ ...settings, data: { host: 'db.${ZONE}.test', level: 'warn' } }),
      'inner/web.yaml': writeYaml(pod),
    });
    onTestFinished(flux.stop);
    const object = await live(readYaml(inner));
    const parents = [{ type: kustomization, ref: refOf(object), object }];
    const built = await build(
      await findSource({ ...client, repositories: flux.repository.repositories }, parents, lookupIn(client)),
    );
    const fixes = [
      fixOf(built.objects, 'settings', ({ data }) =>
        Object.assign(data, { host: 'db.west.test', level: 'debug' }),
      ),
      fixOf(built.objects, 'web', (o) => (first(o).image = 'web:v2')),
    ];
    expect(await placeFollowing(built, fixes, { build })).toMatchObject({
      proof: 'exact',
      files: [
        {
          path: 'apps/inner.yaml',
          after: inner.replace('east', 'west').replace('info', 'debug').replace('v1 #', 'v2 #'),
        },
      ],
    });
  },
);
