import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { placeFixes } from '#core/commit/place.ts';
import { diff } from '#core/edit/diff.ts';
import { toPointer } from '#core/json/pointer.ts';
import { applicationRecipe } from '#core/reconcilers/argocd/recipe.ts';
import { kustomizationRecipe } from '#core/reconcilers/flux/kustomization-recipe.ts';
import { documentsIn } from '#core/source/manifests.ts';
import { withoutHash } from '#core/source/shadows.ts';
import { renderSource } from '#core/source/trace.ts';
import { inScratchFolder } from '#server/render/scratch.ts';
import { binary } from './binaries.ts';
import { lookupAmong, programs } from './source.ts';

export const REPOSITORY = 'https://git.example/ops/fleet';

const keyed = (key, each = {}) => ({ keys: [key], each });
const CONTAINERS = keyed('name', {
  fields: {
    env: keyed('name'),
    volumeMounts: keyed('mountPath'),
    ports: { keys: ['containerPort', 'protocol'], keyDefaults: { protocol: 'TCP' }, each: {} },
  },
});
const POD = { fields: { containers: CONTAINERS, initContainers: CONTAINERS, volumes: keyed('name') } };
/** A stand-in for the cluster's schema: the keyed lists of a workload. */
const SHAPE = { fields: { spec: { fields: { template: { fields: { spec: POD } } } } } };

export const fluxKustomization = (spec, name = 'apps') => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name, namespace: 'flux' },
  spec: { interval: '1h', prune: true, sourceRef: { kind: 'GitRepository', name: 'fleet' }, ...spec },
});

export const shortName = ({ kind, metadata }) => `${kind}/${withoutHash(metadata.name)}`;

/** The fix that turns a rendered object into what `change` makes of a copy. */
export function fixOf(rendered, change) {
  const object = structuredClone(rendered);
  change(object);
  const changes = diff(rendered, object, SHAPE).map(({ op, path, steps, after }) => ({
    path,
    pointer: toPointer(steps),
    ...(op === 'remove' || op === 'reorder' ? { op } : { op: 'set', value: after }),
  }));
  return { object, shape: SHAPE, changes };
}

/** Renders a source once. `place` counts the builds that it runs besides that and the trace. */
export async function openSource(files, reconciler, cluster = []) {
  const source = {
    kind: 'GitRepository',
    metadata: { name: 'fleet', namespace: 'flux' },
    spec: { url: REPOSITORY },
  };
  const recipeOf = reconciler.kind === 'Application' ? applicationRecipe : kustomizationRecipe;
  const recipe = await recipeOf(reconciler, lookupAmong([source, ...cluster]));
  let builds = 0;
  const counted = { ...programs, kustomize: (...input) => ((builds += 1), programs.kustomize(...input)) };
  const inputs = { reconciler, filesOf: () => files, programs: counted };
  const rendered = await renderSource(recipe, inputs);
  await rendered.origins();
  async function place(fixes, options = {}) {
    builds = 0;
    return { ...(await placeFixes({ recipe, inputs, rendered, fixes, ...options })), builds };
  }
  return { objects: rendered.objects, place };
}

/** Runs `use` on a copy of the files with the edits made, in which Flux's and Kustomize's own programs build. */
export async function withJudges(files, edits, use) {
  const copy = new Map();
  for (const file of await files.list('')) copy.set(`repository/${file}`, await files.read(file));
  for (const { path, after } of edits.files) copy.set(`repository/${path}`, after);
  copy.set('flux.json', JSON.stringify(edits.reconciler));
  return inScratchFolder(copy, (root) => {
    async function run(program, args) {
      const options = { cwd: root, env: { HOME: root, KUBECONFIG: join(root, 'none') }, maxBuffer: 2 ** 26 };
      return documentsIn(program, (await promisify(execFile)(binary(program), args, options)).stdout);
    }
    const { metadata, spec } = edits.reconciler;
    const from = ['--kustomization-file', 'flux.json', '--path', join('repository', spec.path)];
    return use({
      flux: () =>
        run('flux', [
          'build',
          'kustomization',
          metadata.name,
          '-n',
          metadata.namespace,
          '--dry-run',
          ...from,
        ]),
      kustomize: (folder) => run('kustomize', ['build', join('repository', folder)]),
    });
  });
}
