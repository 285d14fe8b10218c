import { beforeAll, expect, test } from 'vitest';
import { refOf } from '#core/object/identity.ts';
import { checksum } from '#test/admission.ts';
import { apply, client, installCrd, newNamespace, webhooks } from '#test/cluster.ts';
import { update } from '#test/editing.ts';
import { checkRandomEdit } from '#test/exactness.ts';
import { configMap, deployment, widget, widgetCrd } from '#test/objects.ts';
import { seededChoices } from '#test/random-edits.ts';

const EDITS_PER_OBJECT = 12;
const OBJECTS = 3;
let namespace;
beforeAll(async () => {
  [namespace] = await Promise.all([newNamespace(), installCrd(widgetCrd('random.test'))]);
});

const env = (...names) => names.map((name) => ({ name, value: name.toLowerCase() }));

/** `git` applies the manifest, `helm` applies a part of its own, and `person` adds a label by update. */
async function shared(manifest, part) {
  const { apiVersion, kind, metadata } = manifest;
  await apply('git', { ...manifest, metadata: { ...metadata, labels: { tier: 'web', team: 'a' } } });
  await apply('helm', { apiVersion, kind, metadata: { ...metadata, labels: { tier: 'web' } }, ...part });
  return update('person', manifest, [{ op: 'add', path: '/metadata/labels/debug', value: 'true' }]);
}

const MAKERS = {
  StatefulSet: () => {
    const ports = [{ containerPort: 80 }, { containerPort: 53, protocol: 'UDP' }];
    const api = { name: 'api', image: 'api:1', args: ['-a', '-b'], env: env('A', 'B', 'C'), ports };
    const { spec, ...rest } = deployment(namespace, [
      api,
      { name: 'web', image: 'web:1', env: env('D', 'E') },
    ]);
    const manifest = {
      ...rest,
      kind: 'StatefulSet',
      spec: { selector: spec.selector, template: spec.template, replicas: 0 },
    };
    return shared(manifest, {
      spec: { template: { spec: { containers: [{ name: 'api', env: env('H') }] } } },
    });
  },
  ConfigMap: () =>
    shared(configMap(namespace, { a: '1', 'b.c': 'x\ny\n', shared: 'x' }), { data: { shared: 'x' } }),
  Widget: () => {
    const parts = [
      { name: 'wheel', model: 'a', settings: { size: '1' } },
      { name: 'wheel', side: 'right', model: 'b' },
      { name: 'seat', model: 'c' },
    ];
    const free = { deep: { list: [1, 2], flag: true }, 'f:x/t~1': 'odd' };
    const spec = {
      size: 9007199254740995n,
      selector: { a: '1', b: '2' },
      steps: ['x', 'y'],
      tags: ['p', 'q'],
      parts,
      free,
    };
    return shared(widget('random.test/v1', namespace, spec), {
      spec: { tags: ['q', 'r'], parts: [{ name: 'bell', model: 'd' }] },
    });
  },
};

test.each(Object.keys(MAKERS))('random edits to a %s that three managers share are exact', async (kind) => {
  const choices = seededChoices(Number(process.env.KADASTRE_SEED ?? 1));
  const tally = {};
  for (let made = 0; made < OBJECTS; made++) {
    const ref = refOf(await MAKERS[kind]());
    for (let edits = 0; edits < EDITS_PER_OBJECT; edits++) await checkRandomEdit(client, ref, choices, tally);
  }
  expect(tally.apply).toBeGreaterThan(5);
  expect(tally.patch).toBeGreaterThan(0);
  if (kind !== 'ConfigMap') expect(tally.drops).toBeGreaterThan(0);
});

test.each(['StatefulSet', 'ConfigMap'])(
  'random edits to a %s are exact under a mutating webhook',
  async (kind) => {
    const choices = seededChoices(Number(process.env.KADASTRE_SEED ?? 1));
    const tally = {};
    // It comes after the object, so the first edit brings its annotation too.
    const ref = refOf(await MAKERS[kind]());
    await webhooks.mutating({ namespace, resources: ['statefulsets', 'configmaps'] }, checksum);
    for (let edits = 0; edits < 2 * EDITS_PER_OBJECT; edits++)
      await checkRandomEdit(client, ref, choices, tally);
    expect(tally.apply).toBeGreaterThan(3);
    expect(tally.admitted).toBeGreaterThan(5);
  },
);
