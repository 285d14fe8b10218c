import assert from 'node:assert';
import { startFaultProxy, WRITE } from '#test/fault-proxy.ts';
import { appliedBy, FLUX_MANAGER, FLUX_OPT_OUT, kustomization } from './cluster.ts';
import type { Run } from './commands.ts';
import { applyAs, configMap, readAgain, readLabelled } from './objects.ts';

/** Each shape of record: the objects, of which the first is paused, and the flags of that pause. */
function pauseCases(namespace: string) {
  const under = (parent) => ({ labels: appliedBy(namespace, parent) });
  const child = (name, metadata = {}) => [
    configMap(namespace, name, { mode: 'git' }, { ...under(name), ...metadata }),
    kustomization(namespace, name),
  ];
  const application = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { namespace, name: 'removed' },
    spec: { syncPolicy: { automated: { prune: true } } },
  };
  return {
    'previous absent': {
      objects: child('absent'),
      flags: ['--reason', 'payments are down'],
      has: '"absent":',
    },
    'previous value with owners': {
      objects: [kustomization(namespace, 'owned', { suspend: false })],
      has: '"owners":[{',
    },
    'a removed field': { objects: [application], has: '"value":null' },
    timed: { objects: child('timed'), flags: ['--for', '2h'], has: '"until":' },
    'on a parent for a child': {
      objects: child('held'),
      flags: ['--switch', 'flux-suspend'],
      has: '"held":',
    },
    "with a parent's switch": {
      objects: [
        kustomization(namespace, 'leaf', { suspend: false, ...under('root') }),
        kustomization(namespace, 'root'),
      ],
      flags: ['--with-parent'],
      has: '"switch":',
    },
    resuming: {
      objects: child('resuming', { annotations: { [FLUX_OPT_OUT]: 'enabled' } }),
      breakResume: true,
      has: '"resuming":true',
    },
  };
}

async function succeed(run: Run, args: string[], stdin?: string) {
  const { status, stdout, stderr } = await run(args, { stdin });
  assert.equal(status, 0, stderr);
  return stdout;
}

/** A resume whose connection is lost after its first write. */
async function resumeHalfway(run: Run, access, target: string[]) {
  const proxy = await startFaultProxy(access);
  let writes = 0;
  proxy.inject({ ...WRITE, when: () => ++writes > 1 }, 'cut');
  await run(['resume', ...target, '--kubeconfig', proxy.kubeconfig]);
  await proxy.close();
}

/** For each shape: the objects before the pause, what the release stored, and the pauses that it then showed. */
export async function recordPauses({ run, get, cluster: { kubectl, access }, namespace }) {
  const pauses = {};
  for (const [shape, { objects, flags = [], breakResume, has }] of Object.entries(pauseCases(namespace))) {
    const [{ apiVersion, kind, metadata }] = objects;
    const target = [`${kind}/${metadata.name}`, '-n', namespace];
    await applyAs(kubectl, FLUX_MANAGER, objects);
    const before = await readAgain(kubectl, objects);
    await succeed(run, ['pause', ...target, ...flags]);
    if (breakResume) await resumeHalfway(run, access, target);
    const stored = await readAgain(kubectl, objects);
    const records = stored.map((object) => object.metadata.annotations?.['kadastre/pause']).join('\n');
    assert(records.includes(has), `The pause "${shape}" left no ${has} in ${records}`);
    const { switches } = await get('/object/reconcilers', {
      apiVersion,
      kind,
      namespace,
      name: metadata.name,
    });
    const shown = switches.filter(({ pause }) => pause).map(({ id, on, pause }) => ({ id, on, pause }));
    pauses[shape] = { before, stored, shown };
  }
  return pauses;
}

export async function recordBundle({ run, get, cluster: { kubectl }, namespace }) {
  const name = 'shop';
  const manifests = [
    configMap(namespace, 'stays', { colour: 'red', size: 'small' }),
    configMap(namespace, 'apply-only', {}, { annotations: { 'kadastre/apply-only': 'true' } }),
    { apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'dropped' } },
  ];
  const text = manifests.map((manifest) => JSON.stringify(manifest)).join('\n---\n');
  await succeed(run, ['apply', '-f', '-', '--name', name, '-n', namespace], text);
  const parents = await readLabelled(kubectl, namespace, 'applyset.kubernetes.io/id');
  const { members } = await get('/bundle', { namespace, name });
  return { name, stored: [...parents, ...(await readAgain(kubectl, manifests))], members };
}
