import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { documentsIn } from '#core/source/manifests.ts';
import { inScratchFolder } from '#server/render/scratch.ts';
import { binary, hasProgram } from '#test/binaries.ts';
import { filesFrom, filesIn, lookupAmong, programs } from '#test/source.ts';
import { kustomizationRecipe } from './kustomization-recipe.ts';

const [OLD, NEW] = ['a'.repeat(40), 'b'.repeat(40)];
const namespace = 'flux-system';

const gitRepository = (name, spec = {}) => ({
  kind: 'GitRepository',
  metadata: { name, namespace },
  spec: { url: `https://git.example/${name}`, ref: { branch: 'main' }, ...spec },
  status: { artifact: { revision: `main@sha1:${NEW}` } },
});

const kustomizationWith = (spec, status = { lastAppliedRevision: `main@sha1:${OLD}` }) => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name: 'apps', namespace },
  spec: { interval: '1h', prune: true, sourceRef: { kind: 'GitRepository', name: 'fleet' }, ...spec },
  status,
});

const externalArtifact = (name, generator) => ({
  kind: 'ExternalArtifact',
  metadata: { name, namespace },
  spec: { sourceRef: { kind: 'ArtifactGenerator', name: generator } },
});

const configMap = (name, data = {}) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });

const DEPLOYMENT = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { team: own } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: web, image: 'web:1', envFrom: [{ configMapRef: { name: settings } }] }
        - { name: proxy, image: 'proxy:1' }
`;

async function render(reconciler, files, cluster = [gitRepository('fleet')]) {
  const recipe = await kustomizationRecipe(reconciler, lookupAmong(cluster));
  return recipe.render({ reconciler, programs, filesOf: ({ url }) => files[url] ?? files });
}

const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).toSorted();
const byName = (objects) =>
  Object.fromEntries(
    objects.map((object) => [`${object.kind} ${object.metadata.namespace}/${object.metadata.name}`, object]),
  );

async function fluxBuild(reconciler, files, path) {
  const copy = new Map([['flux.json', JSON.stringify(reconciler)]]);
  for (const file of await files.list('')) copy.set(`repository/${file}`, await files.read(file));
  return inScratchFolder(copy, async (root) => {
    const { name } = reconciler.metadata;
    const args = [
      'build',
      'kustomization',
      name,
      '--dry-run',
      '--kustomization-file',
      'flux.json',
      '--path',
      join('repository', path),
    ];
    const { stdout } = await promisify(execFile)(binary('flux'), args, {
      cwd: root,
      env: { HOME: root, KUBECONFIG: join(root, 'none') },
    });
    return documentsIn('flux', stdout);
  });
}

async function expectAsFlux(reconciler, files, cluster) {
  const { path } = await kustomizationRecipe(reconciler, lookupAmong(cluster ?? [gitRepository('fleet')]));
  const [ours, theirs] = await Promise.all([
    render(reconciler, files, cluster),
    fluxBuild(reconciler, files, path),
  ]);
  expect(byName(ours)).toEqual(byName(theirs));
  return ours;
}

describe.skipIf(!hasProgram('flux') || !hasProgram('kustomize'))(
  'a render equals `flux build kustomization`',
  () => {
    it('with all that a Kustomization adds', async () => {
      const files = filesFrom({
        'base/kustomization.yaml':
          'resources: [web.yaml]\nconfigMapGenerator: [{ name: settings, files: [a.conf=../common/app.conf], envs: [app.env] }]',
        'base/web.yaml': DEPLOYMENT,
        'base/app.env': 'MODE=on\n',
        'common/app.conf': 'region = ${region}\n',
        'debug/kustomization.yaml':
          'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations: { debug: "yes" }',
        'prod/kustomization.yml': `
namespace: replaced
namePrefix: replaced-
resources: [../base]
images: [{ name: web, newName: mirror/web, newTag: '2' }, { name: proxy, newTag: '3' }]
transformers: [replicas.yaml]
patchesStrategicMerge:
  - |
    { apiVersion: apps/v1, kind: Deployment, metadata: { name: web }, spec: { paused: true, minReadySeconds: 1 } }`,
        'prod/replicas.yaml':
          'apiVersion: builtin\nkind: PatchTransformer\nmetadata: { name: replicas }\npath: patch.yaml\ntarget: { kind: Deployment }',
        'prod/patch.yaml': '- { op: add, path: /spec/replicas, value: "${replicas}" }',
      });
      const reconciler = kustomizationWith({
        path: './prod/',
        targetNamespace: 'shop',
        namePrefix: 'a-',
        nameSuffix: '-z',
        commonMetadata: { labels: { team: 'common' }, annotations: { note: '${region}' } },
        components: ['../debug', '../absent'],
        ignoreMissingComponents: true,
        images: [{ name: 'web', newTag: '4' }],
        patches: [
          {
            patch: '- { op: replace, path: /spec/minReadySeconds, value: 9 }',
            target: { kind: 'Deployment' },
          },
        ],
        postBuild: { substitute: { region: 'eu', replicas: '3' } },
      });
      const [, web] = await expectAsFlux(reconciler, files);
      expect(web.spec).toMatchObject({ replicas: 3, minReadySeconds: 9 });
    });

    it('for a folder with no kustomization', async () => {
      const files = filesFrom({
        'apps/a.yaml': `${configMap('a', { kept: '${unset:=default}' })}\n---\n# nothing\n---\n${configMap('b')}`,
        'apps/deep/er/c.yml': configMap('c'),
        'apps/d.json': configMap('d'),
        'apps/own/kustomization.yaml': 'resources: [e.yaml]',
        'apps/own/e.yaml': configMap('e'),
        'apps/own/unused.yaml': configMap('unused'),
        'apps/list.yaml': `{ apiVersion: v1, kind: List, items: [${configMap('f')}] }`,
      });
      expect(namesOf(await expectAsFlux(kustomizationWith({ path: 'apps' }), files))).toEqual([
        'a',
        'b',
        'c',
        'e',
        'f',
      ]);
    });

    it('for a kustomization with no resources', async () => {
      const files = filesFrom({
        'app/kustomization.yaml': 'configMapGenerator: [{ name: a, literals: [b=c] }]',
      });
      expect(await expectAsFlux(kustomizationWith({ path: 'app' }), files)).toHaveLength(1);
    });

    it('for each form of variable', async () => {
      const forms = [
        ...'${a} $a $${a} $$$${a} $$${a} a$ ${unset} x${unset} ${n} ${yes} ${q}${n}${q} ${list} ${lines} ${#a} ${a^} ${a^^} ${up,} ${up,,}'.split(
          ' ',
        ),
        ...'${unset:=d} ${unset:-d} ${unset=d} ${a:+d} ${unset:?d} ${unset:=${a}-${n}} ${unset:=} ${a:1} ${a:1:2} ${a:99} ${a:x}'.split(
          ' ',
        ),
        ...'${path#*/} ${path##*/} ${path%/*} ${path%%/*} ${path%.t?t} ${path#nothing} ${path/o/0} ${path//o/$$} ${path//\\//-} ${path/#one/1} ${path/%txt/md} ${path/o/} ${path/#one/}'.split(
          ' ',
        ),
        'a: ${n}',
        ' ${n}',
        '*${n}',
        "it's: ${a}",
        'one\n${n}\n',
        'tab\t${n}',
        'space \n${n}',
        '${a} #c',
        '${comment}',
        '${a: -2}',
        'é ${a} 🙂',
      ];
      const thing = (name, metadata, spec) =>
        JSON.stringify({
          apiVersion: 'example.com/v1',
          kind: 'Thing',
          metadata: { name, ...metadata },
          spec,
        });
      const files = filesFrom({
        'app/a.yaml': thing(
          '${a}',
          {},
          { '${a}-key': 1, forms: forms.map((form, index) => ({ index, form })) },
        ),
        'app/b.yaml': thing(
          'b',
          { annotations: { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' } },
          { form: '${a' },
        ),
      });
      const substitute = {
        a: 'alpha',
        up: 'UP',
        n: '010',
        yes: 'yes',
        q: '"',
        list: '[1, b]',
        lines: 'a\nb',
        path: 'one/two/foo.txt',
        comment: 'a # b',
      };
      await expectAsFlux(kustomizationWith({ path: 'app', postBuild: { substitute } }), files);
    });

    const corpus = join(process.env.KADASTRE_CORPUS ?? '', 'gitops');
    describe.skipIf(!process.env.KADASTRE_CORPUS || !existsSync(corpus))(
      "on other projects' repositories",
      () => {
        it.each(['production', 'staging'])(
          "Flux's example, through its ArtifactGenerator: %s",
          async (name) => {
            const files = filesIn(join(corpus, 'flux-example'));
            const paths = ['apps', 'infrastructure', 'artifacts'].map(
              (file) => `clusters/${name}/${file}.yaml`,
            );
            const objects = (
              await Promise.all(paths.map(async (path) => documentsIn(path, await files.read(path))))
            ).flat();
            const cluster = [
              ...objects,
              gitRepository(namespace),
              externalArtifact('apps', namespace),
              externalArtifact('infrastructure', namespace),
            ];
            const reconcilers = [
              ...objects.filter(({ kind }) => kind === 'Kustomization'),
              kustomizationWith({
                path: `./clusters/${name}`,
                sourceRef: { kind: 'GitRepository', name: namespace },
              }),
            ];
            expect(reconcilers).toHaveLength(4);
            for (const reconciler of reconcilers)
              expect(await expectAsFlux(reconciler, files, cluster)).not.toEqual([]);
          },
        );

        it.each([
          '',
          'base',
          ...['memorystore', 'service-mesh-istio', 'spanner'].map(
            (name) => `tests/${name}-with-all-components`,
          ),
        ])('microservices-demo: kustomize/%s', async (path) => {
          const files = filesIn(join(corpus, 'microservices-demo'));
          expect(await expectAsFlux(kustomizationWith({ path: `kustomize/${path}` }), files)).not.toEqual([]);
        });
      },
    );
  },
);

describe.skipIf(!hasProgram('kubectl'))('the recipe of a Kustomization', () => {
  const recipeOf = (reconciler, ...cluster) => kustomizationRecipe(reconciler, lookupAmong(cluster));

  it('names the commit that was applied, and the next', async () => {
    expect(await recipeOf(kustomizationWith({ path: './apps/prod/' }), gitRepository('fleet'))).toMatchObject(
      {
        path: 'apps/prod',
        repositories: [{ url: 'https://git.example/fleet', ref: 'main', applied: OLD, next: NEW }],
      },
    );
  });

  it('takes variables from ConfigMaps and Secrets, the later first, and its own before those', async () => {
    const holder = (kind, data, resourceVersion = '1') => ({
      kind,
      metadata: { name: 'vars', namespace, resourceVersion },
      data,
    });
    const substituteFrom = [
      { kind: 'ConfigMap', name: 'vars' },
      { kind: 'Secret', name: 'vars' },
      { kind: 'Secret', name: 'absent', optional: true },
    ];
    const reconciler = kustomizationWith({ postBuild: { substitute: { c: 'own' }, substituteFrom } });
    const others = [gitRepository('fleet'), holder('ConfigMap', { a: 'map', b: 'map', c: 'map' })];
    const secret = (value, version) => holder('Secret', { b: btoa(value) }, version);
    const files = filesFrom({ 'a.yaml': configMap('a', { all: '${a} ${b} ${c}' }) });

    expect(await render(reconciler, files, [...others, secret('hunter2\n')])).toMatchObject([
      { data: { all: 'map hunter2 own' } },
    ]);
    const recipe = await recipeOf(reconciler, ...others, secret('hunter2'));
    expect(recipe.secretValues).toEqual(['hunter2']);
    expect((await recipeOf(reconciler, ...others, secret('other', '2'))).version).not.toBe(recipe.version);
    await expect(recipeOf(reconciler, ...others)).rejects.toThrow(
      'takes variables from Secret flux-system/vars',
    );
    await expect(render(reconciler, files, [...others, secret('hunter2: [')])).rejects.toThrow(
      /^With its variables filled in, \/data\/all of ConfigMap a is not valid YAML\. Put quotes into the variable's value\.$/,
    );
  });

  it('leaves out what Flux ignores', async () => {
    const contents = {
      '.github/ci.yaml': 'on: push',
      'deploy/prod/a.yaml': configMap('a'),
      'deploy/prod/b.yaml': configMap('b'),
      'deploy/c.yaml': configMap('c'),
    };
    const names = async (more, spec) =>
      namesOf(
        await render(kustomizationWith({}), filesFrom({ ...contents, ...more }), [
          gitRepository('fleet', spec),
        ]),
      );
    expect(await names()).toEqual(['a', 'b', 'c']);
    expect(await names({}, { ignore: '/*\n!/deploy/prod' })).toEqual(['a', 'b']);
    expect(await names({ 'deploy/.sourceignore': '# old\n/prod/b.yaml' })).toEqual(['a', 'c']);
    expect(await names({}, { sparseCheckout: ['deploy/prod'] })).toEqual(['a', 'b']);
  });

  it('does not pass over a submodule that Flux would read', async () => {
    const files = filesFrom({
      '.gitmodules': '[submodule "lib"]\n\tpath = apps/lib\n',
      'apps/a.yaml': configMap('a'),
    });
    const cluster = [gitRepository('fleet', { recurseSubmodules: true })];
    await expect(render(kustomizationWith({ path: 'apps' }), files, cluster)).rejects.toThrow(
      'apps/lib is a submodule',
    );
  });

  const twoRepositories = () => ({
    'https://git.example/fleet': filesFrom({
      'apps/a.yaml': configMap('a'),
      'apps/test/b.yaml': configMap('b'),
      'c.yaml': configMap('c'),
    }),
    'https://git.example/shared': filesFrom({
      'lib/d.yaml': configMap('d'),
      'lib/e.yml': configMap('e'),
      'f.yaml': configMap('f'),
    }),
  });

  it('includes other repositories', async () => {
    const fleet = gitRepository('fleet', {
      include: [{ repository: { name: 'shared' }, fromPath: 'lib', toPath: 'apps/lib' }],
    });
    const objects = await render(kustomizationWith({ path: 'apps' }), twoRepositories(), [
      fleet,
      gitRepository('shared'),
    ]);
    expect(namesOf(objects)).toEqual(['a', 'b', 'd', 'e']);
  });

  it.each([
    [[{ from: '@fleet/apps/**', to: '@artifact/out/' }], 'out', 'apps', ['a', 'b']],
    [[{ from: '@fleet/apps/**', to: '@artifact/', exclude: ['**/test/**'] }], '.', 'apps', ['a']],
    [[{ from: '@fleet/apps/', to: '@artifact/out/' }], 'out/apps/test', 'apps/test', ['b']],
    [
      [
        { from: '@fleet/c.yaml', to: '@artifact/lib/d.yaml' },
        { from: '@shared/lib/*.yml', to: '@artifact/' },
      ],
      'lib',
      undefined,
      ['c', 'e'],
    ],
    [
      [
        { from: '@fleet/c.yaml', to: '@artifact/x/f.yaml' },
        { from: '@shared/f.yaml', to: '@artifact/x' },
      ],
      'x',
      undefined,
      ['f'],
    ],
  ])("follows an ArtifactGenerator's rules: %j", async (copy, path, located, names) => {
    const sources = ['fleet', 'shared'].map((name) => ({ alias: name, kind: 'GitRepository', name }));
    const generator = {
      kind: 'ArtifactGenerator',
      metadata: { name: 'split', namespace },
      spec: { sources, artifacts: [{ name: 'apps', originRevision: '@fleet', copy }] },
    };
    const cluster = [
      generator,
      externalArtifact('apps', 'split'),
      gitRepository('fleet'),
      gitRepository('shared'),
    ];
    const reconciler = kustomizationWith(
      { path, sourceRef: { kind: 'ExternalArtifact', name: 'apps' } },
      {
        lastAppliedRevision: `latest@sha256:${'c'.repeat(64)}`,
        lastAppliedOriginRevision: `main@sha1:${OLD}`,
      },
    );
    const recipe = await recipeOf(reconciler, ...cluster);
    expect(recipe.path).toBe(located);
    expect(recipe.repositories[0]).toMatchObject({
      url: 'https://git.example/fleet',
      applied: OLD,
      next: NEW,
    });
    expect(namesOf(await render(reconciler, twoRepositories(), cluster))).toEqual(names);
  });

  it.each([
    [
      { sourceRef: { kind: 'OCIRepository', name: 'image' } },
      'OCIRepository image, and Kadastre reads only Git',
    ],
    [{ path: '../..' }, 'leads outside the repository'],
    [{ path: 'app', components: ['../../other'] }, 'leads outside the repository'],
    [{ path: 'absent' }, 'has no folder absent'],
    [{ path: 'sops' }, 'sops/a.yaml is encrypted with SOPS'],
    [
      { path: 'app', postBuild: { substitute: { a: 'b' } } },
      'cannot read a ${…} in /data/script of ConfigMap a',
    ],
    [{ path: 'app', postBuild: { substitute: { 'a-b': 'c' } } }, 'refuses the variable "a-b"'],
  ])('says why it cannot render %j', async (spec, message) => {
    const files = filesFrom({
      'app/a.yaml': configMap('a', { script: '${items[0]}' }),
      'sops/a.yaml': configMap('a', { key: 'ENC[AES256_GCM,data:AA==,type:str]' }),
    });
    await expect(render(kustomizationWith(spec), files)).rejects.toThrow(message);
  });
});
