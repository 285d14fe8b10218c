import { beforeAll, describe, expect, test } from 'vitest';
import { createObject } from '#server/operations/objects/create.ts';
import { apply, client, installCrd, newNamespace } from '#test/cluster.ts';
import { edit, live, open } from '#test/editing.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';

let namespace;
let app;
beforeAll(async () => {
  [namespace] = await Promise.all([newNamespace(), installCrd(widgetCrd('refusals.test'))]);
  const containers = ['api', 'web'].map((name) => ({
    name,
    image: `${name}:1`,
    env: [{ name: 'A', value: `${name}-a` }],
  }));
  const manifest = deployment(namespace, containers, { replicas: 2 });
  manifest.metadata.labels = { 'example.org/a.b': 'dotted' };
  app = await apply('git', manifest);
});

/** Replaces text in the manifest, and gives the refusal with the text of each line that it marks. */
async function refusalOf(object, from, to) {
  const { view, saveText } = await open(object);
  const draft = view.yaml.replace(from, to);
  const error = await saveText(() => draft).then(
    () => expect.unreachable('the edit was accepted'),
    (failure) => failure,
  );
  const lines = error.details.problems?.map(({ line }) => draft.split('\n')[line - 1]?.trim());
  return { code: error.code, message: error.message, lines };
}

describe('a refusal names its cause and its line', () => {
  test.each([
    [
      'an unknown field',
      'image: web:1',
      'imagee: web:1',
      /containers\[1\].imagee is not a field/,
      'imagee: web:1',
    ],
    ['a wrong type', 'replicas: 2', 'replicas: two', /replicas must be a whole number/, 'replicas: two'],
    [
      'a number for a string in a list',
      'value: web-a',
      'value: 5',
      /must be a string. Put it in quotes/,
      'value: 5',
    ],
    ['a boolean for a label', 'a.b: dotted', 'a.b: yes', /must be a string/, 'example.org/a.b: yes'],
    [
      'a bad quantity',
      /(image: web:1[^]*?)resources: {}/,
      '$1resources: { limits: { cpu: 1, memory: 512MB } }',
      /^\S+containers\[1\].resources.limits.memory must be a quantity/,
      'resources: { limits: { cpu: 1, memory: 512MB } }',
    ],
    [
      'a number among strings',
      'image: web:1',
      'args: [--port, 80]',
      /containers\[1\].args\[1\] must be a string/,
      'args: [--port, 80]',
    ],
    ['a value out of range', 'replicas: 2', 'replicas: -1', /greater than or equal to 0/, 'replicas: -1'],
    ['another name', /name: app-\w+/, 'name: other', /cannot make this another object/, 'name: other'],
    ['broken YAML', 'replicas: 2', 'replicas: [2', /line \d+/i, undefined],
  ])('%s', async (_, from, to, message, line) => {
    const refusal = await refusalOf(app, from, to);
    expect(refusal).toMatchObject({ code: 'invalid', message: expect.stringMatching(message) });
    expect(refusal.message.length).toBeLessThan(300);
    if (line) expect(refusal.lines).toEqual([line]);
  });

  test('an immutable field', async () => {
    const refusal = await refusalOf(app, /app: app-\w+/g, 'app: renamed');
    expect(refusal.message).toMatch(/^spec.selector cannot be changed once the object exists/);
    expect(refusal.lines).toEqual(['selector:']);
  });

  test("a custom kind's schema", async () => {
    const object = await apply('git', widget('refusals.test/v1', namespace, { size: 1, note: 'x' }));
    expect(await refusalOf(object, 'size: 1', 'size: big')).toMatchObject({
      code: 'invalid',
      lines: ['size: big'],
    });
    expect(await refusalOf(object, 'note: x', 'notes: x')).toMatchObject({
      code: 'invalid',
      lines: ['notes: x'],
    });
  });
});

test('a bad quantity in an apply is bad input, though the server answers 500', async () => {
  const manifest = deployment(namespace, [
    { name: 'api', image: 'api:1', resources: { limits: { memory: '1GB' } } },
  ]);
  await expect(createObject(client, { yaml: JSON.stringify(manifest) })).rejects.toMatchObject({
    code: 'invalid',
    message: expect.stringContaining('containers[0].resources.limits.memory must be a quantity'),
  });
});

describe('admission', () => {
  const ADMISSION = 'admissionregistration.k8s.io/v1';
  const rules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['configmaps'] }];
  const only = (guard) => ({ matchLabels: { [`${namespace}/guard`]: guard } });
  const guarded = (guard) =>
    apply('git', configMap(namespace, { a: '1' }, { labels: only(guard).matchLabels }));
  const preview = (map) =>
    edit(map, (draft) => (draft.data.a = '2'), { dryRun: true }).catch((error) => error.message);

  test("a policy's refusal names the policy", async () => {
    const metadata = { name: `${namespace}-freeze` };
    const validations = [{ expression: 'false', message: 'frozen until Monday' }];
    const matchConstraints = { resourceRules: rules, objectSelector: only('policy') };
    await apply('test', {
      apiVersion: ADMISSION,
      kind: 'ValidatingAdmissionPolicy',
      metadata,
      spec: { matchConstraints, validations },
    });
    const spec = { policyName: metadata.name, validationActions: ['Deny'] };
    await apply('test', { apiVersion: ADMISSION, kind: 'ValidatingAdmissionPolicyBinding', metadata, spec });
    const map = await guarded('policy');
    await expect
      .poll(() => preview(map))
      .toBe(
        `The admission policy ${metadata.name} refused this change: frozen until Monday (sent as an apply by the field manager kadastre-edit)`,
      );
  });

  test('a webhook that is down is named, with what to do', async () => {
    const webhook = {
      name: 'down.kadastre.test',
      rules,
      objectSelector: only('webhook'),
      clientConfig: { service: { namespace, name: 'missing' } },
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
    };
    await apply('test', {
      apiVersion: ADMISSION,
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: `${namespace}-down` },
      webhooks: [webhook],
    });
    const map = await guarded('webhook');
    await expect
      .poll(() => preview(map))
      .toMatch(/^The admission webhook down.kadastre.test must approve this change and does not answer/);
    expect((await live(map)).data).toEqual({ a: '1' });
  });
});
