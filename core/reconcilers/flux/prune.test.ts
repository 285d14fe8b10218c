import { expect, test } from 'vitest';
import { cascade } from '#core/lifecycle/cascade.ts';

const FLUX = 'kustomize.toolkit.fluxcd.io';
const labels = { [`${FLUX}/name`]: 'apps', [`${FLUX}/namespace`]: 'flux-system' };
const role = (name, metadata = {}) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name, uid: name, labels, ...metadata },
});

function pruned(spec, objects) {
  const entries = ['shop__view', 'exempt', 'moved'].map((name) => ({
    id: `_${name}_rbac.authorization.k8s.io_ClusterRole`,
  }));
  const metadata = { name: 'apps', namespace: 'flux-system', uid: 'root' };
  const root = {
    apiVersion: `${FLUX}/v1`,
    kind: 'Kustomization',
    metadata,
    spec,
    status: { inventory: { entries } },
  };
  return cascade(root, [{ resource: {}, objects }]).map(
    ({ object, cause }) => `${cause} ${object.metadata.name}`,
  );
}

test.each([
  [{ prune: true }, true],
  [{ prune: false }, false],
  [{ prune: true, suspend: true }, false],
  [{ prune: true, deletionPolicy: 'Orphan' }, false],
  [{ prune: false, deletionPolicy: 'Delete' }, true],
  [{ prune: false, deletionPolicy: 'WaitForTermination' }, true],
])('a Kustomization with %j prunes when deleted: %s', (spec, prunes) => {
  expect(pruned(spec, [role('shop:view')])).toEqual(prunes ? ['pruned shop:view'] : []);
});

test('spares what is exempt, taken over or not in the inventory, and follows the rest', () => {
  const objects = [
    role('shop:view'),
    role('exempt', { annotations: { [`${FLUX}/prune`]: 'Disabled' } }),
    role('moved', { labels: { ...labels, [`${FLUX}/name`]: 'other' } }),
    role('unlisted'),
    role('child', { ownerReferences: [{ uid: 'shop:view' }] }),
  ];
  expect(pruned({ prune: true }, objects)).toEqual(['pruned shop:view', 'owned child']);
});
