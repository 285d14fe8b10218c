import { describe, expect, test } from 'vitest';
import { lineEdits } from '#core/text/line-edits.ts';
import { hasProgram } from '#test/binaries.ts';
import { fixOf, fluxKustomization, openSource, REPOSITORY, shortName } from '#test/placing.ts';
import { filesFrom } from '#test/source.ts';

const WEB = `# The shop's front.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    team: shop
spec:
  replicas: 2 # enough by day
  template:
    spec:
      containers:
      - name: app
        image: 'shop/web:1.0'
        args: [--port=80, --quiet]
        env:
        - name: HOST
          value: "db"
        # Read at the start.
        - name: LEVEL
          value: info
        envFrom:
        - configMapRef: { name: settings }
        resources:
          limits: &small
            memory: 64Mi
      - name: proxy
        image: proxy:1
        resources:
          limits: *small
---
apiVersion: v1
kind: Service
metadata: { name: web }
`;
const SHOP = {
  'base/web.yaml': WEB,
  'base/kustomization.yaml': `resources: [web.yaml]
configMapGenerator:
  - name: settings
    literals:
      - MODE="fast"
    envs: [app.env]
    files: [app.conf]
`,
  'base/app.env': '# Tuning\r\nPOOL=5\r\nWAIT=1',
  'base/app.conf': 'listen 80\nworkers 2\n',
  'prod/kustomization.yaml': 'resources:\n  - ../base\n',
};
const SHARED = { ...SHOP, 'staging/kustomization.yaml': 'resources: [../base]\n' };
const overlay = (text, more = {}) => ({
  ...SHARED,
  'prod/kustomization.yaml': SHOP['prod/kustomization.yaml'] + text,
  ...more,
});

const containers = (object) => object.spec.template.spec.containers;
const app = (object) => containers(object).find(({ name }) => name === 'app');
const setMemory = (object) => (app(object).resources.limits.memory = '1Gi');

/** The changed lines, without their indentation, under the name of each file. */
const linesOf = ({ path, before, after }) => {
  const [old, next] = [before.split('\n'), after.split('\n')];
  const changed = lineEdits(old, next).flatMap(({ start, end, lines }) => [
    ...old.slice(start, end).map((line) => `- ${line.trimStart()}`),
    ...lines.map((line) => `+ ${line.trimStart()}`),
  ]);
  return [path, ...changed];
};

async function place(contents, changes, { spec = {}, reconciler, cluster = [], ...options } = {}) {
  const source = await openSource(
    filesFrom(contents),
    reconciler ?? fluxKustomization({ path: 'prod', ...spec }),
    cluster,
  );
  const fixes = Object.entries(typeof changes === 'function' ? { 'Deployment/web': changes } : changes).map(
    ([name, change]) =>
      fixOf(
        source.objects.find((object) => shortName(object).replace('/prod-', '/') === name),
        change,
      ),
  );
  const placed = await source.place(fixes, options);
  return { ...placed, lines: placed.files.flatMap(linesOf) };
}

async function exactly(...input) {
  const placed = await place(...input);
  expect(placed).toMatchObject({ proof: 'exact', unplaced: [], alsoChanges: [] });
  return placed;
}

describe.skipIf(!hasProgram('kustomize')).concurrent('placing a fix', { timeout: 60_000 }, () => {
  describe('in a file that nothing else is built from', () => {
    test.each([
      [
        'a number',
        (o) => (o.spec.replicas = 5),
        ['- replicas: 2 # enough by day', '+ replicas: 5 # enough by day'],
      ],
      [
        'single quotes',
        (o) => (app(o).image = 'shop/web:1.1'),
        ["- image: 'shop/web:1.0'", "+ image: 'shop/web:1.1'"],
      ],
      ['double quotes', (o) => (app(o).env[0].value = 'db2'), ['- value: "db"', '+ value: "db2"']],
      [
        'a new item',
        (o) => app(o).env.splice(1, 0, { name: 'URL', value: '$(HOST)' }),
        ['+ - name: URL', '+ value: $(HOST)'],
      ],
      ['a deleted item', (o) => app(o).env.shift(), ['- - name: HOST', '- value: "db"']],
      ['a deleted map', (o) => delete o.metadata.annotations, ['- annotations:', '- team: shop']],
      [
        'a list with no keys',
        (o) => app(o).args.push('--safe'),
        ['- args: [--port=80, --quiet]', '+ args: [--port=80, --quiet, --safe]'],
      ],
      [
        'an alias',
        (o) => (containers(o)[1].resources.limits.memory = '1Gi'),
        ['- limits: *small', '+ limits:', '+ memory: 1Gi'],
      ],
    ])('changes only the lines of %s, in one build', async (_, change, expected) => {
      const { lines, builds } = await exactly(SHOP, change);
      expect(lines).toEqual(['base/web.yaml', ...expected]);
      expect(builds).toBe(1);
    });

    test('an item moves with its comment', async () => {
      const { files } = await exactly(SHOP, (o) => app(o).env.reverse());
      expect(files[0].after).toMatch(/# Read at the start.\n +- name: LEVEL\n +value: info\n +- name: HOST/);
    });

    test("an anchor's other users keep their value", async () => {
      const { files } = await exactly(SHOP, setMemory);
      expect(files[0].after).toMatch(/limits: &small\n +memory: 1Gi\n[^]*memory: 64Mi/);
    });

    test.each([
      ['CRLF and a byte order mark', `\ufeff${WEB.replaceAll('\n', '\r\n')}`],
      ['both kinds of line end', WEB.replace('spec:\n', 'spec:\r\n')],
      ['no last line break', WEB.trimEnd()],
    ])('keeps %s', async (_, text) => {
      const { files } = await exactly({ ...SHOP, 'base/web.yaml': text }, (o) => (o.spec.replicas = 5));
      expect(files[0].after).toBe(text.replace('replicas: 2', 'replicas: 5'));
    });

    test('an inline patch keeps its indentation and comment', async () => {
      const text =
        'patches:\n- target: { kind: Deployment }\n  patch: |- # more\n        - op: replace\n          path: /spec/replicas\n          value: 3\n';
      const { files } = await exactly(overlay(text), (o) => (o.spec.replicas = 5));
      expect(files[0].after).toBe(files[0].before.replace('value: 3', 'value: 5'));
    });

    test("a base's tag is changed without the registry that the overlay adds", async () => {
      const contents = {
        ...SHOP,
        'prod/kustomization.yaml': 'resources: [../base]\nimages: [{ name: proxy, newName: mirror/proxy }]',
      };
      const { lines } = await exactly(contents, (o) => (containers(o)[1].image = 'mirror/proxy:2'));
      expect(lines).toEqual(['base/web.yaml', '- image: proxy:1', '+ image: proxy:2']);
    });

    test.each([
      ['Flux', fluxKustomization({ path: 'plain' })],
      [
        'Argo CD',
        {
          apiVersion: 'argoproj.io/v1alpha1',
          kind: 'Application',
          metadata: { name: 'shop' },
          spec: { source: { repoURL: REPOSITORY, path: 'plain' } },
        },
      ],
    ])('a plain folder under %s', async (_, reconciler) => {
      const { lines } = await exactly({ 'plain/web.yaml': WEB }, (o) => (o.spec.paused = true), {
        reconciler,
      });
      expect(lines).toEqual(['plain/web.yaml', '+ paused: true']);
    });
  });

  describe('over a shared base', () => {
    test('a new patch leaves the base alone, and names it', async () => {
      const { files, sharedBases, builds } = await exactly(SHARED, setMemory);
      expect(files.map(({ path }) => path)).toEqual(['prod/kustomization.yaml']);
      expect(files[0].after).toMatch(
        /^resources:\n {2}- ..\/base\npatches:\n[^]*- name: app\n[^]*memory: 1Gi\n$/,
      );
      expect(sharedBases).toEqual([{ path: 'base/web.yaml', usedBy: ['staging'] }]);
      expect(builds).toBe(1);
    });

    test('on request the base is edited, and what else changes is listed', async () => {
      const placed = await place(SHARED, (o) => (o.spec.replicas = 5), { shared: true });
      expect(placed.lines[0]).toBe('base/web.yaml');
      expect(placed.proof).toBe('wider');
      expect(placed.alsoChanges).toEqual([
        'In staging, Deployment web gets another value for spec.replicas.',
      ]);
    });

    test.each([
      [
        'an image',
        '',
        (o) => (app(o).image = 'shop/web:1.1'),
        ['+ images:', '+ - name: shop/web', '+ newTag: "1.1"'],
      ],
      [
        'a tag that it sets',
        'images:\n- name: shop/web\n  newTag: v2\n',
        (o) => (app(o).image = 'shop/web:v3'),
        ['- newTag: v2', '+ newTag: v3'],
      ],
      ['a count', '', (o) => (o.spec.replicas = 0), ['+ replicas:', '+ - name: web', '+ count: 0']],
      [
        'a count that it sets',
        'replicas:\n- name: web\n  count: 3\n',
        (o) => (o.spec.replicas = 4),
        ['- count: 3', '+ count: 4'],
      ],
    ])("%s goes into the overlay's settings", async (_, text, change, expected) => {
      expect((await exactly(overlay(text), change)).lines).toEqual(['prod/kustomization.yaml', ...expected]);
    });

    test("the overlay's own patch takes a further field", async () => {
      const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n';
      const contents = overlay('namePrefix: prod-\npatches:\n- path: web.yaml\n', { 'prod/web.yaml': patch });
      expect((await exactly(contents, (o) => (o.spec.paused = true))).lines).toEqual([
        'prod/web.yaml',
        '+ paused: true',
      ]);
    });

    test('a new variable goes where it is live', async () => {
      const { lines } = await exactly(SHARED, (o) =>
        app(o).env.splice(1, 0, { name: 'URL', value: '$(HOST)' }),
      );
      expect(lines).toContain('+ path: /spec/template/spec/containers/0/env/1');
    });

    test('a new order copies no value', async () => {
      const { files } = await exactly(SHARED, (o) => app(o).env.reverse());
      expect(files[0].after).toContain('op: move');
      expect(files[0].after).not.toContain('info');
    });

    test('a line that two objects share is changed only if both want it', async () => {
      const contents = overlay('commonAnnotations:\n  tier: gold\n');
      const retier = (o) => (o.metadata.annotations.tier = 'iron');
      const placed = await place(contents, { 'Service/web': retier });
      expect(placed.proof).toBe('wider');
      expect(placed.alsoChanges).toContain(
        'Deployment web gets another value for metadata.annotations.tier.',
      );

      const all = await exactly(contents, {
        'Service/web': retier,
        'ConfigMap/settings': retier,
        'Deployment/web': (o) => [o, o.spec.template].forEach(retier),
      });
      expect(all.lines).toEqual(['prod/kustomization.yaml', '- tier: gold', '+ tier: iron']);
    });

    test('a folder that two clusters deploy is shared too, so the patch goes into the reconciler', async () => {
      const declared = JSON.stringify(fluxKustomization({ path: './prod' }));
      const contents = { ...SHOP, 'clusters/a/apps.yaml': declared, 'clusters/b/apps.yaml': declared };
      const { files, reconciler } = await exactly(contents, setMemory);
      expect(files).toEqual([]);
      expect(reconciler.spec.patches).toHaveLength(1);

      const refused = await place(contents, setMemory, { reconcilerObstacle: 'It is not in Git.' });
      expect(refused).toMatchObject({ proof: 'none', files: [] });
      expect(refused.unplaced[0].reason).toMatch(
        /not in Git.*clusters\/a\/apps.yaml and clusters\/b\/apps.yaml/,
      );
      expect((await place(contents, setMemory, { shared: true })).proof).toBe('wider');
    });

    test("another Application's folder is shared", async () => {
      const application = (name) => ({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name },
        spec: { source: { repoURL: REPOSITORY, path: 'plain' } },
      });
      const contents = { 'plain/web.yaml': WEB, 'apps/other.yaml': JSON.stringify(application('other')) };
      const { unplaced } = await place(contents, setMemory, { reconciler: application('shop') });
      expect(unplaced[0].reason).toContain(
        'plain/web.yaml is shared with Application other in apps/other.yaml',
      );
    });
  });

  describe('behind a generator', () => {
    test.each([
      [
        'a literal',
        (o) => (o.data.MODE = 'safe'),
        ['base/kustomization.yaml', '- - MODE="fast"', '+ - MODE="safe"'],
      ],
      ['a line of an env file', (o) => (o.data.POOL = '9'), ['base/app.env', '- POOL=5\r', '+ POOL=9\r']],
      ['a deleted line', (o) => delete o.data.POOL, ['base/app.env', '- POOL=5\r']],
      [
        'a file',
        (o) => (o.data['app.conf'] = 'listen 80\nworkers 8\n'),
        ['base/app.conf', '- workers 2', '+ workers 8'],
      ],
      [
        'a deleted file',
        (o) => delete o.data['app.conf'],
        ['base/kustomization.yaml', '- files: [app.conf]'],
      ],
      ['a new key', (o) => (o.data.DEBUG = '1'), ['base/kustomization.yaml', '+ - DEBUG=1']],
    ])('%s is changed, and the new name is told', async (_, change, expected) => {
      const { lines, proof, alsoChanges, builds } = await place(SHOP, { 'ConfigMap/settings': change });
      expect({ lines, proof, builds }).toEqual({ lines: expected, proof: 'wider', builds: 1 });
      expect(alsoChanges).toEqual([
        expect.stringMatching(/is replaced by settings-\w{10}/),
        expect.stringMatching(/^Deployment web refers/),
      ]);
    });

    test('with no hash it is exact', async () => {
      const contents = {
        ...SHARED,
        'base/kustomization.yaml': `${SHOP['base/kustomization.yaml']}generatorOptions: { disableNameSuffixHash: true }`,
      };
      const { lines } = await exactly(contents, {
        'ConfigMap/settings': (o) => Object.assign(o.data, { POOL: '9', WAIT: '2' }),
      });
      expect(lines[0]).toBe('prod/kustomization.yaml');
      expect(lines.filter((line) => line.includes('target'))).toHaveLength(1);
    });
  });

  describe('with variables', () => {
    const PASSWORD = 'correct-horse';
    const cluster = [
      {
        kind: 'Secret',
        metadata: { name: 'vars', namespace: 'flux' },
        data: { PASSWORD: btoa(PASSWORD), ZONE: btoa('eu') },
      },
    ];
    const spec = { postBuild: { substituteFrom: [{ kind: 'Secret', name: 'vars' }] } };
    const withHost = (written, from = SHOP) => ({
      ...from,
      'base/web.yaml': WEB.replace('"db"', () => written),
    });
    const setHost = (value) => (o) => (app(o).env[0].value = value);

    test.each([
      ['u:${PASSWORD}@db1', `u:${PASSWORD}@db2`, 'u:${PASSWORD}@db2'],
      ['${LEVEL:=info}', 'debug', '${LEVEL:=debug}'],
      ['plain', 'echo ${HOME}', 'echo $${HOME}'],
    ])('%s becomes %s', async (written, wanted, expected) => {
      const { lines, warnings } = await exactly(withHost(written), setHost(wanted), { spec, cluster });
      expect({ lines, warnings }).toEqual({
        lines: ['base/web.yaml', `- value: ${written}`, `+ value: ${expected}`],
        warnings: [],
      });
    });

    test('one that gives way to a fixed value is named', async () => {
      const { lines, warnings } = await exactly(withHost('${ZONE}'), setHost('eu2'), { spec, cluster });
      expect(lines).toContain('+ value: eu2');
      expect(warnings).toEqual([expect.stringContaining('${ZONE} in base/web.yaml')]);
    });

    test.each([
      ['a copy of it', withHost('db'), PASSWORD],
      ['its successor', withHost('${PASSWORD}'), 'battery-staple'],
      ['a patch that would spell it out', withHost('u:${PASSWORD}@db1', SHARED), `u:${PASSWORD}@db2`],
    ])("a Secret's value is not committed, nor is %s", async (_, contents, wanted) => {
      const placed = await place(contents, setHost(wanted), { spec, cluster });
      expect(placed).toMatchObject({
        proof: 'none',
        files: [],
        unplaced: [{ reason: expect.stringContaining('Secret') }],
      });
      expect(JSON.stringify(placed)).not.toMatch(/correct-horse|battery-staple/);
    });
  });

  test("a Secret's own value has no place, and the other fields keep theirs", async () => {
    const contents = overlay('secretGenerator:\n- name: login\n  literals: [password=old]\n');
    const placed = await place(contents, {
      'Secret/login': (o) => (o.data.password = btoa('new')),
      'Deployment/web': setMemory,
    });
    expect(placed).toMatchObject({ proof: 'exact', unplaced: [{ pointer: '/data/password' }] });
    expect(placed.files[0].after).toContain('password=old');
  });

  test.each([
    [SHOP, /will undo this fix/],
    [SHARED, /updates stop arriving/],
  ])('a line that a bot rewrites is pointed out', async (from, warning) => {
    const mark = ' # {"$imagepolicy": "flux:web"}';
    const contents = { ...from, 'base/web.yaml': WEB.replace("web:1.0'", () => `web:1.0'${mark}`) };
    const { warnings, lines } = await exactly(contents, (o) => (app(o).image = 'shop/web:0.9'));
    expect(warnings).toEqual([expect.stringMatching(warning)]);
    expect(lines.at(-1).endsWith(mark)).toBe(from === SHOP);
  });

  test('a field that the reconciler overwrites has no place', async () => {
    const placed = await place(
      SHOP,
      (o) => (o.metadata.labels['kustomize.toolkit.fluxcd.io/name'] = 'other'),
    );
    expect(placed).toMatchObject({
      proof: 'none',
      files: [],
      unplaced: [{ reason: expect.stringContaining('No edit') }],
    });
  });
});
