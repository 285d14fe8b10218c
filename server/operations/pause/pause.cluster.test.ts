import { describe, expect, test } from 'vitest';
import { entriesOf, ownerId } from '#core/fields/entries.ts';
import { pathsOf } from '#core/fields/field-set.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { apply, client, kubectl, newNamespace, userWith } from '#test/cluster.ts';
import { deployFromGit } from '#test/gitops.ts';
import { startTestServer } from '#test/server.ts';
import { pauseObject } from './pause.ts';
import { resumeObject } from './resume.ts';
import { readReconcilers } from '#server/operations/reconcilers/reconcilers.ts';

const SWITCH = 'kustomize.toolkit.fluxcd.io/reconcile';

async function setUp({ annotations, spec } = {}) {
  const namespace = await newNamespace();
  const [a, b] = ['a', 'b'].map((name) => ({ apiVersion: 'v1', kind: 'ConfigMap', namespace, name }));
  const manifests = [a, b].map(({ apiVersion, kind, name }) => ({
    apiVersion,
    kind,
    metadata: { namespace, name, annotations },
    data: { mode: 'git' },
  }));
  const { ref: apps, reconcile } = await deployFromGit(client, namespace, manifests, spec);
  const run = (...args) => kubectl(['-n', namespace, ...args]);
  const drift = () => run('patch', 'cm/a', '--field-manager=other', '-p', '{"data":{"mode":"hotfix"}}');
  return { namespace, a, b, apps, reconcile, run, drift };
}

const get = (ref) => getObject(client, ref);
const recordOf = async (ref) => JSON.parse((await get(ref)).metadata.annotations['kadastre/pause']);

/** Values and owners. */
async function stateOf(ref) {
  const object = await get(ref);
  const claims = entriesOf(object).flatMap((entry) =>
    pathsOf(entry.fields).map((path) => `${ownerId(entry)} ${path.join(' ')}`),
  );
  return { manifest: manifestOf(object), claims: claims.toSorted() };
}

describe('pause and resume', () => {
  test('a pause holds a change, and a resume has it reverted without waiting for the interval', async () => {
    const { a, apps, reconcile, drift } = await setUp();
    const { switches } = await pauseObject(client, a, { reason: 'payments are down' });
    expect(switches).toMatchObject([
      { id: 'flux-object', pause: { state: 'paused', reason: 'payments are down', forThisObject: true } },
      { id: 'flux-suspend', reach: 'all 2 objects of apps', pause: undefined },
    ]);
    expect((await get(a)).metadata.labels['kadastre/paused']).toBe('true');
    await drift();
    await reconcile();
    expect((await get(a)).data.mode).toBe('hotfix');
    expect(JSON.stringify(await recordOf(a))).toContain('f:mode');

    expect((await resumeObject(client, a, {})).warnings).toEqual([]);
    await expect.poll(async () => (await get(a)).data.mode).toBe('git');
    const { claims } = await stateOf(apps);
    expect(claims).not.toEqual([]);
    expect(claims.join()).not.toContain('kadastre');
  });

  test.each([
    ['no annotations', {}, 'a'],
    ['a value from Git', { annotations: { [SWITCH]: 'enabled' } }, 'a'],
    ['no suspend field', {}, 'apps'],
    ['suspend: false', { spec: { suspend: false } }, 'apps'],
  ])('values and owners come back after pausing twice, from %s', async (_, options, target) => {
    const ref = (await setUp(options))[target];
    const before = await stateOf(ref);
    await pauseObject(client, ref, {});
    const first = await recordOf(ref);
    await pauseObject(client, ref, {});
    expect(await recordOf(ref)).toEqual(first);
    expect(await stateOf(ref)).not.toEqual(before);
    await resumeObject(client, ref, {});
    expect(await stateOf(ref)).toEqual(before);
  });

  test('two switches on one object are lifted apart', async () => {
    const { namespace, apps } = await setUp();
    const labels = {
      'kustomize.toolkit.fluxcd.io/name': 'root',
      'kustomize.toolkit.fluxcd.io/namespace': namespace,
    };
    await apply('kustomize-controller', {
      apiVersion: apps.apiVersion,
      kind: apps.kind,
      metadata: { namespace, name: 'apps', labels },
    });
    const before = await stateOf(apps);
    await pauseObject(client, apps, {});
    const stopped = await stateOf(apps);
    await pauseObject(client, apps, { switch: 'flux-object' });
    await resumeObject(client, apps, { switch: 'flux-object' });
    expect(await stateOf(apps)).toEqual(stopped);
    await pauseObject(client, apps, { switch: 'flux-object' });
    await resumeObject(client, apps, {});
    expect(await stateOf(apps)).toEqual(before);
  });

  test('a Kustomization stays paused until no object needs it', async () => {
    const { a, b, apps, drift } = await setUp();
    await pauseObject(client, a, { switch: 'flux-suspend' });
    await pauseObject(client, b, { switch: 'flux-suspend' });
    await drift();
    expect((await resumeObject(client, a, {})).warnings).toEqual([
      'Kustomization apps stays paused for ConfigMap b.',
    ]);
    expect((await get(apps)).spec.suspend).toBe(true);
    await resumeObject(client, b, {});
    expect((await get(apps)).spec).not.toHaveProperty('suspend');
    await expect.poll(async () => (await get(a)).data.mode).toBe('git');
  });

  test('a switch that someone changed is reported as undone, and left', async () => {
    const { a, run } = await setUp();
    await pauseObject(client, a, {});
    await run('annotate', 'cm/a', '--overwrite', '--field-manager=other', `${SWITCH}=enabled`);
    expect((await readReconcilers(client, a)).switches[0].pause).toMatchObject({
      state: 'undone',
      owner: { manager: 'other' },
    });
    expect((await resumeObject(client, a, {})).warnings).toEqual([
      expect.stringContaining('other changed the switch'),
    ]);
    expect((await get(a)).metadata.annotations).toEqual({ [SWITCH]: 'enabled' });
  });

  test("another tool's pause is recognised, left by a pause, and lifted by a resume", async () => {
    const { a, run } = await setUp();
    await run('label', 'cm/a', `${SWITCH}=Disabled`);
    const before = await stateOf(a);
    const { switches } = await pauseObject(client, a, {});
    expect(switches[0].pause).toMatchObject({ state: 'paused', owner: { manager: 'kubectl-label' } });
    expect(await stateOf(a)).toEqual(before);
    await resumeObject(client, a, {});
    expect((await get(a)).metadata.labels).not.toHaveProperty([SWITCH]);
  });

  test.each([
    ['{"v":2,"pauses":[]}', 'newer Kadastre'],
    ['{"v":1', 'not a valid pause record'],
  ])('the record %s is never overwritten', async (text, cause) => {
    const { a, run } = await setUp();
    await run('annotate', 'cm/a', `kadastre/pause=${text}`);
    await expect(pauseObject(client, a, {})).rejects.toThrow(cause);
    await run('annotate', 'cm/a', `${SWITCH}=disabled`);
    await expect(resumeObject(client, a, {})).rejects.toThrow(cause);
    expect((await get(a)).metadata.annotations['kadastre/pause']).toBe(text);
  });

  test('a record copied from another object is no pause', async () => {
    const { a, b, run } = await setUp();
    await pauseObject(client, a, {});
    await run('annotate', 'cm/b', `kadastre/pause=${JSON.stringify(await recordOf(a))}`);
    expect((await readReconcilers(client, b)).switches[0].pause).toBeUndefined();
    await pauseObject(client, b, {});
    expect((await recordOf(b)).uid).toBe((await get(b)).metadata.uid);
  });

  test('a user who cannot read the Kustomization can still protect the object, under their own name', async () => {
    const { a, namespace } = await setUp();
    const user = await userWith(
      [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'patch'] }],
      namespace,
    );
    expect(await pauseObject(user.client, a, {})).toMatchObject({
      reconcilers: [{ state: 'forbidden' }],
      switches: [{ id: 'flux-object', pause: { by: user.name } }],
    });
    const { switches, warnings } = await resumeObject(user.client, a, {});
    expect(switches[0].pause).toBeUndefined();
    expect(warnings).toEqual([expect.stringContaining('could not be asked to run now')]);
  });

  test('the routes refuse what cannot be done, and say why', async ({ onTestFinished }) => {
    const { a } = await setUp();
    const server = await startTestServer();
    onTestFinished(() => server.close());
    const refusal = async (query, body) => {
      const reply = await server.send('POST /object/pause', { query, body });
      return `${reply.status} ${reply.body.error?.message}`;
    };
    expect(await refusal({ ...a, name: 'git' }, {})).toMatch(/^422 Nothing can be paused/);
    expect(await refusal(a, { switch: 'nope' })).toMatch(/^422 .*It has: flux-object, flux-suspend/);
    expect(await refusal(a, { reason: 'x'.repeat(501) })).toMatch(/^422 .*500 characters/);
    expect(await refusal(a, { swich: 'flux-suspend' })).toMatch(/^400 .*swich/);
    expect((await server.call('GET /object/reconcilers', { query: a })).reconcilers).toEqual([
      { ref: expect.objectContaining({ name: 'apps' }), depth: 1, interval: '1 h', state: 'active' },
    ]);
  });
});
