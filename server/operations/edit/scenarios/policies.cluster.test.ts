import { expect, onTestFinished, test } from 'vitest';
import { refOf, uidOf } from '#core/object/identity.ts';
import { createObject } from '#server/operations/objects/create.ts';
import { deleteObject } from '#server/operations/objects/delete.ts';
import { repairOwnership } from '#server/operations/objects/ownership.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';
import { runBundle } from '#test/bundles.ts';
import { apply, client, kubectl, newNamespace, webhooks } from '#test/cluster.ts';
import { edit, heldBy, live, summary, update } from '#test/editing.ts';
import { configMap, deployment } from '#test/objects.ts';

const SWITCH = { switch: 'deployment' };
const running = (namespace, containers?) => deployment(namespace, containers, { paused: false, replicas: 0 });
const api = (object) => object.spec.template.spec.containers[0];
const failureOf = (writing) => writing.then(() => 'written').catch((error) => error.toBody());

test('a denial gives its own reason at once on every path, whatever its status', async () => {
  const namespace = await newNamespace();
  const map = await apply('git', configMap(namespace, { a: '1', b: '2' }));
  const [app, paused] = [await apply('git', running(namespace)), await apply('git', running(namespace))];
  await pauseObject(client, refOf(paused), SWITCH);
  let deny;
  const { name, requests } = await webhooks.validating(
    {
      namespace,
      resources: ['configmaps', 'deployments'],
      operations: ['CREATE', 'UPDATE', 'DELETE'],
      skipDryRuns: true,
    },
    ({ userInfo }) => (userInfo.username.startsWith('system:') ? undefined : { deny }),
  );
  const release = { action: 'release', from: { manager: 'git', operation: 'Apply' }, pointers: ['/data/a'] };
  const writes = [
    () => edit(map, (draft) => (draft.data.a = '2')),
    () => edit(map, (draft) => delete draft.data.a),
    () => pauseObject(client, refOf(app), SWITCH),
    () => resumeObject(client, refOf(paused), {}),
    () => repairOwnership(client, refOf(map), release),
    () => createObject(client, { yaml: JSON.stringify(configMap(namespace)) }),
    () => deleteObject(client, refOf(map), uidOf(map)),
  ];
  const reason = expect.stringContaining(`The admission webhook ${name} refused this change: change freeze`);

  for (const code of [401, 403, 404, 409, 410, 429, 500, 503]) {
    deny = { code, message: 'change freeze', details: { retryAfterSeconds: 1 } };
    requests.length = 0;
    const failures = await Promise.all(writes.map((write) => failureOf(write())));
    expect(failures, `${code}`).toEqual(writes.map(() => ({ code: 'invalid', message: reason })));
    const { objects } = await runBundle(client, [configMap(namespace)]);
    expect(objects).toMatchObject([{ result: 'failed', message: reason }]);
    expect(requests.filter(({ operation }) => operation === 'CREATE' || operation === 'DELETE')).toHaveLength(
      3,
    );
  }
  expect(await live(map)).toEqual(map);
});

/** A namespace's ConfigMaps and Deployments may be updated only if the expression holds. */
async function allowOnly(namespace, expression, refusedManager) {
  const common = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: namespace } };
  const resources = ['configmaps', 'deployments'];
  const matchConstraints = {
    resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['UPDATE'], resources }],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
  };
  const validations = [{ expression, message: 'not like that' }];
  await apply('test', {
    ...common,
    kind: 'ValidatingAdmissionPolicy',
    spec: { matchConstraints, validations },
  });
  const spec = { policyName: namespace, validationActions: ['Deny'] };
  await apply('test', { ...common, kind: 'ValidatingAdmissionPolicyBinding', spec });
  onTestFinished(() =>
    kubectl(['delete', 'validatingadmissionpolicybinding,validatingadmissionpolicy', namespace]),
  );
  const marker = await apply('git', configMap(namespace, { a: '1' }));
  const touch = () =>
    update(refusedManager, marker, [{ op: 'add', path: '/data/a', value: `${Math.random()}` }]);
  await expect.poll(() => failureOf(touch())).not.toBe('written');
  return `The admission policy ${namespace} refused this change: not like that`;
}

test('the documented managers are enough to edit, delete a field, pause and resume', async () => {
  const namespace = await newNamespace();
  const map = await apply('git', configMap(namespace, { a: '1', b: '2' }));
  const app = await apply('git', running(namespace));
  await allowOnly(namespace, "request.options.fieldManager in ['kadastre-edit', 'kadastre-pause']", 'other');

  expect(await edit(map, (draft) => (draft.data.a = '2'))).toMatchObject({ method: 'apply', warnings: [] });
  expect(await edit(map, (draft) => delete draft.data.b)).toMatchObject({ method: 'patch', warnings: [] });
  expect((await live(map)).data).toEqual({ a: '2' });
  await pauseObject(client, refOf(app), SWITCH);
  expect((await live(app)).spec.paused).toBe(true);
  await resumeObject(client, refOf(app), {});
  expect((await live(app)).spec.paused).toBeUndefined();
});

test('a policy against our manager refuses the preview as it does the write, and the refusal names it', async () => {
  const namespace = await newNamespace();
  const map = await apply('git', configMap(namespace, { a: '1' }));
  const refusal = await allowOnly(
    namespace,
    "request.options.fieldManager != 'kadastre-edit'",
    'kadastre-edit',
  );
  for (const dryRun of [true, false]) {
    expect(await failureOf(edit(map, (draft) => (draft.data.a = '2'), { dryRun }))).toEqual({
      code: 'invalid',
      message: `${refusal} (sent as an apply by the field manager kadastre-edit)`,
    });
  }
});

test('where only applies are allowed, all that an apply can do is done, and the rest is refused', async () => {
  const namespace = await newNamespace();
  const env = ['A', 'B'].map((name) => ({ name, value: '1' }));
  const app = await apply('git', running(namespace, [{ name: 'api', image: 'api:1', env }]));
  await update('ops', app, [
    { op: 'add', path: '/spec/template/spec/containers/0/env/-', value: { name: 'C' } },
  ]);
  const refusal = await allowOnly(
    namespace,
    "!object.metadata.managedFields.exists(e, e.manager == request.options.fieldManager && e.operation == 'Update')",
    'other',
  );

  const change = (draft) => {
    api(draft).image = 'api:2';
    api(draft).env[2].value = '3';
  };
  const preview = await edit(app, change, { dryRun: true });
  const written = await edit(app, change);
  expect(written).toMatchObject({ method: 'apply', warnings: [] });
  expect(summary(written)).toEqual(summary(preview));
  const held = ['env[C].value', 'image'].map((field) => `spec.template.spec.containers[api].${field}`);
  expect(await heldBy(app)).toEqual(held);

  await edit(app, (draft) => api(draft).env.unshift({ name: 'FIRST', value: '1' }));
  expect(api(await live(app)).env.map(({ name }) => name)).toEqual(['FIRST', 'A', 'B', 'C']);
  await edit(app, (draft) => api(draft).env.shift());
  expect(await heldBy(app)).toEqual(held);
  await pauseObject(client, refOf(app), SWITCH);
  await resumeObject(client, refOf(app), {});
  expect((await live(app)).spec.paused).toBeUndefined();

  const patchOnly = `${refusal} (sent as a patch by the field manager kadastre-edit). Only a patch can`;
  // The policy sees a patch only by the entry that it leaves, which takes a changed value.
  const withEnv = (rearrange) => (draft) =>
    Object.assign(api(draft), { image: 'api:3', env: rearrange(api(draft).env) });
  for (const dryRun of [true, false]) {
    await expect(
      edit(
        app,
        withEnv((list) => list.slice(1)),
        { dryRun },
      ),
    ).rejects.toThrow(`${patchOnly} delete spec.template.spec.containers[api].env[A].`);
    await expect(
      edit(
        app,
        withEnv((list) => list.toReversed()),
        { dryRun },
      ),
    ).rejects.toThrow(`${patchOnly} reorder spec.template.spec.containers[api].env.`);
  }
  expect(api(await live(app))).toMatchObject({ image: 'api:2', env: [...env, { name: 'C', value: '3' }] });
});
