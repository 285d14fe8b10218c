import { expect, test } from 'vitest';
import { blame } from '#core/blame/blame.ts';
import { ownerId } from '#core/fields/entries.ts';
import { ownedFields } from '#core/fields/owned-fields.ts';
import { describePath } from '#core/fields/path.ts';
import { writeYaml } from '#core/yaml/write.ts';
import { fieldsAt, ownedPointer } from './fields.ts';
import { holdingsOf, reconcilerManagers } from './holdings.ts';
import { lineOfField } from '#core/blame/line-mark.ts';
import { recipientsFor } from './repair.ts';
import { sectionsOf } from './sections.ts';
import { filterFields, treeOf, unfolded } from './tree.ts';

const GIT = { manager: 'git', operation: 'Apply' };
const EDIT = { manager: 'kubectl-edit', operation: 'Update' };
const API = 'k:{"name":"api"}';
const shape = { fields: { spec: { fields: { pods: { keys: ['name'] } } } } };
const spec = { replicasMax: 9, replicas: 2, pods: [{ image: 'a', name: 'api' }] };
const entry = (owner, held) => ({ ...owner, apiVersion: 'x/v1', fieldsV1: { 'f:spec': held } });
const object = {
  apiVersion: 'x/v1',
  kind: 'Thing',
  metadata: {
    name: 'a',
    annotations: { 'meta.helm.sh/release-name': 'shop' },
    managedFields: [
      entry(GIT, { 'f:replicasMax': {}, 'f:pods': { [API]: { '.': {}, 'f:name': {}, 'f:image': {} } } }),
      entry(EDIT, { 'f:replicas': {}, 'f:lost': {}, 'f:pods': { [API]: { 'f:image': {} } } }),
    ],
  },
  spec,
};
const fields = ownedFields(object, shape);
const holdings = holdingsOf(object, shape, new Set());
const labels = (rows) => rows.map(({ label, branch }) => label + (branch ? '/' : '')).join(' ');

test('a holding counts leaves, alone and shared, and names claims on nothing', () => {
  expect(holdings).toMatchObject([
    { ...GIT, alone: 2, shared: 1, unmatched: [] },
    { ...EDIT, alone: 1, shared: 1, unmatched: [['f:spec', 'f:lost']] },
  ]);
});

test('sections count what each owner holds', () => {
  expect(
    sectionsOf(fields).map(({ path, total, held }) => [describePath(path), total, held.get(ownerId(EDIT))]),
  ).toEqual([
    ['spec.replicasMax', 1, undefined],
    ['spec.replicas', 1, 1],
    ['spec.pods', 2, 1],
  ]);
});

test('the tree folds, and a search keeps the way to each match', () => {
  expect(labels(treeOf(fields))).toBe('spec/ replicasMax replicas pods/ [api]/ image name');
  expect(labels(unfolded(treeOf(fields), new Set(['/spec/pods'])))).toBe('spec/ replicasMax replicas pods/');
  expect(labels(treeOf(filterFields(fields, { search: 'API kubectl' })))).toBe('spec/ pods/ [api]/ image');
  expect(labels(treeOf(filterFields(fields, { search: 'replicas', owner: ownerId(GIT) })))).toBe(
    'spec/ replicasMax',
  );
  expect(ownedPointer(fields, ['f:spec', 'f:pods', API])).toBe('/spec/pods/0');
});

test('the reconciler is offered though it holds nothing, and the autoscaler only for replicas', () => {
  const ownership = { holdings, reconcilers: reconcilerManagers(object), raw: [] };
  const offered = (action, pointer) =>
    recipientsFor(ownership, { action, from: EDIT }, fieldsAt(fields, [pointer])).map(
      ({ manager }) => manager,
    );
  expect(offered('hand-over', '/spec/replicas')).toEqual(['helm', 'kube-controller-manager', 'git']);
  expect(offered('hand-over', '/spec')).toEqual(['helm', 'git']);
  expect(offered('adopt', '/spec/replicas')).toEqual(['helm', 'git']);
});

test('a field is found by its keys in a draft that has moved it', () => {
  const draft =
    'spec:\n  replicasMax: 9\n  replicas: 2\n  pods:\n  - name: new\n  - name: api\n    image: a\n';
  const marks = blame(draft, { yaml: writeYaml({ spec }), fields, shape });
  const asked = ['spec.replicas', 'spec.pods[api].image', 'spec.pods[old].image', 'data'];
  expect(asked.map((field) => lineOfField(marks, field))).toEqual([3, 7, 4, undefined]);
});
