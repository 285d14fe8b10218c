import { describe, expect, test } from 'vitest';
import { decodeFile } from './files.ts';
import { stillMissing } from './cluster-ready.ts';
import { membersOf } from './members.ts';
import { readBundle } from './read.ts';
import { stagesOf } from './stages.ts';

const MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    é\n    ---\n';
const CLEAN = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { text: 'é\n---\n' } };
const read = (bytes, name = 'a.yaml') =>
  readBundle([decodeFile(name, Buffer.from(bytes))]).map(({ manifest }) => manifest);

describe('files as people have them', () => {
  const { apiVersion, kind, ...item } = CLEAN;
  const stored = {
    ...CLEAN,
    metadata: { name: 'a', uid: 'u', resourceVersion: '1', managedFields: [] },
    status: {},
  };
  test.each([
    ['a BOM and CRLF', `\uFEFF${MAP.replaceAll('\n', '\r\n')}`],
    ["PowerShell's UTF-16", Buffer.from(`\uFEFF${MAP.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['helm template', `---\n# Source: empty.yaml\n---\n# Source: a.yaml\n${MAP}---\n`],
    ['kubectl get', JSON.stringify({ apiVersion, kind: 'List', items: [stored] })],
    ['a typed list', JSON.stringify({ apiVersion, kind: `${kind}List`, items: [item] })],
  ])('%s', (_, bytes) => expect(read(bytes)).toEqual([CLEAN]));

  test.each([
    ['a.yaml', Buffer.from(MAP, 'latin1'), /a.yaml:7: This is not UTF-8/],
    [
      'a.yaml',
      `${MAP}---\napiVersion: v1\nkind: Pod\nmetadata:\n  generateName: x\n`,
      /a.yaml:12: metadata.name is required/,
    ],
    ['a.yaml', '# nothing\n', /no objects/],
    ['base/kustomization.yaml', 'resources: []', /kustomize build/],
    ['Chart.yaml', 'name: x', /helm template/],
  ])('%s is refused with its cause', (name, bytes, cause) => expect(() => read(bytes, name)).toThrow(cause));
});

test('a U+FFFD that the file really holds is kept', () =>
  expect(read(MAP.replace('é', '\uFFFD'))[0].data.text).toBe('\uFFFD\n---\n'));

test('a warning goes to the item of a list that it is about', () => {
  const text = 'kind: PodList\napiVersion: v1\nitems:\n- metadata: {name: a}\n- metadata: {name: b, name: c}';
  expect(readBundle([{ name: 'a.yaml', text }]).map(({ warnings }) => warnings)).toEqual([
    [],
    [expect.stringMatching(/^a.yaml:5: This key is set again/)],
  ]);
});

test('the files of a bundle share the limits', () => {
  const file = { name: 'a.yaml', text: `${MAP}a: &a ${'x'.repeat(2 ** 20)}\nb: [*a, *a, *a]` };
  expect(readBundle([file])).toHaveLength(1);
  expect(() => readBundle([file, file])).toThrow(/Aliases expand/);
});

describe('stages', () => {
  const object = (kind, name, annotations = {}, apiVersion = 'v1') => ({
    apiVersion,
    kind,
    metadata: { name, annotations },
  });
  const wave = (number) => ({ 'argocd.argoproj.io/sync-wave': String(number) });
  const after = (name) => ({ 'config.kubernetes.io/depends-on': `/namespaces/shop/ConfigMap/${name}` });
  const served = [{ apiVersion: 'v1', kind: 'Namespace', namespaced: false }];
  const stages = (...objects) =>
    stagesOf(
      membersOf(
        readBundle(objects.map((each, index) => ({ name: `${index}.json`, text: JSON.stringify(each) }))),
        served,
        'shop',
      ),
    ).map(({ title, members }) => `${title}: ${members.map(({ ref }) => ref.name).join(' ')}`);

  test('hold an object once that is given twice alike', () =>
    expect(stages(object('Pod', 'a'), object('Pod', 'a'))).toEqual(stages(object('Pod', 'a'))));

  test('go by phase, wave, kind and dependency', () => {
    expect(
      stages(
        object('Pod', 'app', { 'kadastre/phase': 'post-cluster' }),
        object('ValidatingWebhookConfiguration', 'hook', {}, 'admissionregistration.k8s.io/v1'),
        object('Pod', 'second', after('first')),
        object('Pod', 'plain'),
        object('ConfigMap', 'first'),
        object('Pod', 'early', wave(-1)),
        object('Namespace', 'shop'),
      ),
    ).toEqual([
      'Wave -1: definitions: shop',
      'Wave -1: objects: early',
      'Wave 0: objects: first plain',
      'Wave 0: dependants 1: second',
      'Wave 0: webhooks: hook',
      'After the cluster is up: wave 0: objects: app',
    ]);
  });

  test.each([
    [
      [object('ConfigMap', 'a', after('b')), object('ConfigMap', 'b', after('a'))],
      /shop\/a → ConfigMap shop\/b → ConfigMap shop\/a/,
    ],
    [
      [object('ConfigMap', 'a', { ...after('b'), ...wave(1) }), object('ConfigMap', 'b', wave(2))],
      /is in wave 1, but needs/,
    ],
    [[object('ConfigMap', 'a', wave('soon'))], /whole number/],
    [
      [object('Pod', 'a', wave(1)), { ...object('Pod', 'a'), metadata: { name: 'a', namespace: 'shop' } }],
      /1.json:1: Pod shop\/a is also at 0.json:1/,
    ],
  ])('refuse what cannot be ordered (%#)', (objects, cause) =>
    expect(() => stages(...objects)).toThrow(cause),
  );
});

test('one dead Node does not hold the gate, and a workload with no Pod does', () => {
  const nodes = ['True', 'Unknown'].map((status) => ({
    status: { conditions: [{ type: 'Ready', status }] },
  }));
  const network = (numberAvailable) => ({
    kind: 'DaemonSet',
    metadata: { name: 'cni' },
    status: { observedGeneration: 1, desiredNumberScheduled: 2, numberAvailable },
  });
  expect(stillMissing(nodes, [network(1), { kind: 'Deployment', spec: { replicas: 0 } }], 1)).toEqual([]);
  expect(stillMissing(nodes, [network(0)], 2)).toEqual([
    'Ready Nodes: 1 of 2',
    'an available Pod of DaemonSet cni',
  ]);
});
