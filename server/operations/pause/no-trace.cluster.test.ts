import { describe, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { getObject, listObjects } from '#server/cluster/resources/objects.ts';
import { editObject } from '#server/operations/edit/edit.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';
import { runCli } from '#test/cli.ts';
import { apply, client, kubectl, newNamespace, userWith, webhooks } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { newChain } from '#test/interruptible.ts';
import { configMap, deployment } from '#test/objects.ts';
import { expireObject } from './expiry.ts';
import { pauseObject } from './pause.ts';
import { previewResume } from './resume-preview.ts';
import { resumeObject } from './resume.ts';

const SWITCH = 'kustomize.toolkit.fluxcd.io/reconcile';
const PATIENT = { timeout: 30_000 };
const get = (ref) => getObject(client, ref);
const switchOf = async (ref) => (await readReconcilers(client, ref)).switches[0];
const marksOn = ({ metadata }) =>
  Object.keys({ ...metadata.labels, ...metadata.annotations }).filter(
    (key) => key === SWITCH || key.startsWith('kadastre/'),
  );

/** A client that runs `meanwhile` just before its first real write to the named object by this manager. */
function interrupted(manager, name, meanwhile) {
  let once;
  return Object.assign(Object.create(client), {
    async request(sent) {
      if (sent.query?.fieldManager === manager && !sent.query.dryRun && sent.path.at(-1) === name)
        await (once ??= meanwhile());
      return client.request(sent);
    },
  });
}

describe('kubectl rollout undo', () => {
  async function setUp() {
    const namespace = await newNamespace();
    const manifest = deployment(namespace, undefined, { paused: undefined, replicas: 0 });
    const ref = refOf(manifest);
    const { commit, reconcile } = await deployFromGit(client, namespace, [manifest]);
    const run = (verb, ...args) =>
      kubectl(['-n', namespace, ...verb.split(' '), `deploy/${ref.name}`, ...args]);
    const replicaSets = () =>
      listObjects(client, { apiVersion: 'apps/v1', kind: 'ReplicaSet' }, { namespace });
    const settled = () =>
      expect
        .poll(async () => {
          const { metadata, status } = await get(ref);
          return status.observedGeneration === metadata.generation;
        }, PATIENT)
        .toBe(true);
    async function release(image) {
      await settled();
      manifest.spec.template.spec.containers[0].image = image;
      await commit([manifest]);
      await settled();
    }
    /** A pause in the form that the first release stored. */
    async function pauseByAnnotation() {
      const { apiVersion, kind, name } = ref;
      const { uid } = (await get(ref)).metadata;
      const field = `/metadata/annotations/${SWITCH.replace('/', '~1')}`;
      const until = '2020-01-01T01:00:00.000Z';
      const entry = { by: 'admin', since: '2020-01-01T00:00:00.000Z', until, for: [{ ...ref, uid, until }] };
      const switches = { 'flux-object': { ...entry, field, value: 'disabled', previous: { absent: field } } };
      const annotations = { [SWITCH]: 'disabled', 'kadastre/pause': JSON.stringify({ v: 1, uid, switches }) };
      const labels = { 'kadastre/paused': 'true' };
      await apply('kadastre-pause', { apiVersion, kind, metadata: { namespace, name, labels, annotations } });
      await settled();
      return () => apply('kadastre-pause', { apiVersion, kind, metadata: { namespace, name } });
    }
    async function imageAfterFlux() {
      await reconcile();
      return (await get(ref)).spec.template.spec.containers[0].image;
    }
    const undo = () => run('rollout undo').then(settled);
    return { namespace, ref, release, undo, settled, replicaSets, pauseByAnnotation, imageAfterFlux };
  }

  test('during a pause it keeps the switch and the terms, and a resume leaves nothing', async () => {
    const { ref, release, undo, replicaSets, imageAfterFlux } = await setUp();
    await release('shop/api:2');
    const { switches, warnings } = await pauseObject(client, ref, { reason: 'bad release', for: '1h' });
    expect(warnings).toEqual([]);
    await undo();
    expect(await imageAfterFlux()).toBe('shop/api:1');
    expect((await switchOf(ref)).pause).toEqual(switches[0].pause);
    expect((await resumeObject(client, ref, {})).warnings).toEqual([]);
    expect([await get(ref), ...(await replicaSets())].map(marksOn)).toEqual([[], [], []]);
    expect(await imageAfterFlux()).toBe('shop/api:2');
  });

  test.each(['label', 'annotation'])('after a pause by %s it leaves Flux running', async (form) => {
    const { ref, release, undo, settled, pauseByAnnotation, imageAfterFlux } = await setUp();
    await (form === 'label' ? pauseObject(client, ref, {}).then(settled) : pauseByAnnotation());
    await resumeObject(client, ref, {});
    await release('shop/api:2');
    await undo();
    expect(marksOn(await get(ref))).toEqual([]);
    expect(await imageAfterFlux()).toBe('shop/api:2');
  });

  test('without rights to the ReplicaSets the switch still holds, and the risk is told', async () => {
    const { namespace, ref, release, undo, imageAfterFlux } = await setUp();
    await release('shop/api:2');
    const user = await userWith(
      [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'patch'] }],
      namespace,
    );
    expect((await pauseObject(user.client, ref, {})).warnings).toEqual([
      expect.stringContaining('rollout undo'),
    ]);
    await undo();
    expect(await imageAfterFlux()).toBe('shop/api:1');
    await pauseObject(client, ref, { reason: 'again' });
    expect((await switchOf(ref)).pause.reason).toBe('again');
    await resumeObject(client, ref, {});
    expect(marksOn(await get(ref))).toEqual([]);
  });

  test('an old pause that it brings back is named, never expired, and lifted by a resume', async () => {
    const { ref, release, undo, pauseByAnnotation, replicaSets } = await setUp();
    const lift = await pauseByAnnotation();
    await lift();
    await release('shop/api:2');
    await undo();
    expect((await switchOf(ref)).pause).toMatchObject({ state: 'paused', rollback: true });
    expect((await expireObject(client, ref, Date.now())).resumed).toEqual([]);
    await resumeObject(client, ref, {});
    expect([await get(ref), ...(await replicaSets())].flatMap(marksOn)).toEqual([]);
  });

  test('an old pause that it removes is shown as undone, and a resume takes its label', async () => {
    const { ref, release, undo, pauseByAnnotation } = await setUp();
    await release('shop/api:2');
    await pauseByAnnotation();
    await undo();
    expect((await switchOf(ref)).pause).toMatchObject({ state: 'undone', rollback: true });
    const { stdout } = await runCli(['survey', '-n', ref.namespace, '-o', 'json']);
    expect(JSON.parse(stdout).paused).toMatchObject([{ ref, state: 'undone', rollback: true }]);
    await resumeObject(client, ref, {});
    expect(marksOn(await get(ref))).toEqual([]);
  });
});

describe('an edit that fails', () => {
  test.each([
    ['another edit paused too', { pause: {} }],
    ['another edit landed under it', {}],
    ['someone paused outright', undefined],
  ])('leaves its pause if %s', async (_, other) => {
    const namespace = await newNamespace();
    const manifest = configMap(namespace, { a: 'git', b: 'git' });
    const ref = refOf(manifest);
    await deployFromGit(client, namespace, [manifest]);
    const { uid, resourceVersion, yaml: base } = await readObject(client, ref);
    const edit = (key) => ({
      uid,
      resourceVersion,
      base,
      draft: base.replace(`${key}: git`, `${key}: fix`),
      take: 'all',
    });
    const failing = interrupted('kadastre-edit', ref.name, async () => {
      await (other ? editObject(client, ref, { ...edit('b'), ...other }) : pauseObject(client, ref, {}));
      await kubectl(['-n', namespace, 'patch', `cm/${ref.name}`, '-p', '{"data":{"a":"theirs"}}']);
    });
    await expect(editObject(failing, ref, { ...edit('a'), pause: {} })).rejects.toMatchObject({
      code: 'stale',
    });
    expect((await switchOf(ref)).pause).toMatchObject({ state: 'paused' });
  });

  test('leaves its pause to an edit that has joined it, and is yet to be written', async ({
    onTestFinished,
  }) => {
    const chain = await newChain(await newNamespace());
    onTestFinished(chain.remove);
    const failing = interrupted('kadastre-edit', chain.ref.name, async () => {
      await pauseObject(client, chain.ref, {}, { id: 'other', reviewed: [] });
      await kubectl([
        '-n',
        chain.ref.namespace,
        'patch',
        `cm/${chain.ref.name}`,
        '-p',
        '{"data":{"mode":"x"}}',
      ]);
    });
    await expect(editObject(failing, chain.ref, { ...chain.edit, pause: {} })).rejects.toThrow(
      'The pause stays',
    );
    expect((await chain.look()).on).toEqual(['map']);
  });
});

describe('a pause with its parent', () => {
  const BOTH = { switch: 'flux-suspend', withParent: true };

  test.for([
    ['a resume comes between its two writes', false, 'apps', pauseObject, resumeObject],
    ['it comes before a resume releases the parent', true, 'root', resumeObject, pauseObject],
  ])('holds both when %s', async ([, isPaused, before, first, second], { onTestFinished }) => {
    const { id, ref, look, remove } = await newChain(await newNamespace());
    onTestFinished(remove);
    const send = (operation, by) => operation(by, ref, operation === pauseObject ? BOTH : {});
    const pristine = await look();
    if (isPaused) await send(pauseObject, client);
    await send(
      first,
      interrupted('kadastre-pause', `${id}-${before}`, () => send(second, client)),
    );
    expect(await look()).toMatchObject({ on: ['apps', 'root'], recorded: ['apps', 'root'] });
    await send(resumeObject, client);
    expect(await look()).toEqual(pristine);
  });
});

test('a pause that kubectl made is said to be at risk, and holds once it is taken over', async () => {
  const namespace = await newNamespace();
  const child = {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { namespace, name: 'child' },
    spec: { interval: '1h', prune: false, sourceRef: { kind: 'GitRepository', name: 'none' } },
  };
  const ref = refOf(child);
  const { reconcile } = await deployFromGit(client, namespace, [child]);
  const suspend = () =>
    kubectl(['-n', namespace, 'patch', 'ks/child', '--type=merge', '-p', '{"spec":{"suspend":true}}']);
  await suspend();
  expect((await pauseObject(client, ref, {})).warnings).toEqual([
    expect.stringContaining('--take-over'),
    expect.stringContaining('removes what kubectl sets'),
  ]);
  await reconcile();
  expect((await get(ref)).spec.suspend).toBeUndefined();

  await suspend();
  const taken = await runCli(['pause', 'ks/child', '-n', namespace, '--take-over', '--reason', 'mine']);
  expect(taken).toMatchObject({ status: 0, stderr: '' });
  await reconcile();
  expect(await switchOf(ref)).toMatchObject({
    threat: undefined,
    pause: { state: 'paused', reason: 'mine' },
  });
  await resumeObject(client, ref, {});
  expect((await get(ref)).spec).toEqual(child.spec);
});

test('taking over leaves no claim of kubectl that a resume would report', async () => {
  const namespace = await newNamespace();
  const manifest = configMap(namespace, { a: 'git' });
  const ref = refOf(manifest);
  await deployFromGit(client, namespace, [manifest]);
  await kubectl(['-n', namespace, 'annotate', `cm/${ref.name}`, `${SWITCH}=disabled`]);
  await pauseObject(client, ref, { takeOver: true });
  expect((await previewResume(client, ref)).changes).toEqual([]);
});

test('a pause whose switch a webhook takes out fails, and leaves no record', async () => {
  const namespace = await newNamespace();
  const ref = refOf(await apply('test', deployment(namespace, undefined, { paused: false, replicas: 0 })));
  await webhooks.mutating({ namespace, resources: ['deployments'] }, () => ({
    patch: [{ op: 'add', path: '/spec/paused', value: false }],
  }));
  const result = await runCli(['pause', `deploy/${ref.name}`, '-n', namespace, '--switch', 'deployment']);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('undid the switch') });
  expect(marksOn(await get(ref))).toEqual([]);
});
