import { expect, test } from 'vitest';
import { stalledBy } from './dependants.ts';

const kustomization = (name, source, ...dependsOn) => ({
  metadata: { namespace: 'flux', name },
  spec: { sourceRef: { kind: 'GitRepository', name: source }, dependsOn },
});

test('dependants with the same source stall, and so do all of theirs', async () => {
  const all = [
    kustomization('infra', 'main'),
    kustomization('apps', 'main', { name: 'infra' }, { name: 'shop' }),
    kustomization('shop', 'other', { name: 'apps', namespace: 'flux' }),
    kustomization('another-source', 'other', { name: 'infra' }),
    kustomization('a-namesake', 'main', { name: 'infra', namespace: 'other' }),
    kustomization('its-own-check', 'main', { name: 'infra', readyExpr: 'true' }),
  ];
  const stalled = await stalledBy(all[0], { list: async () => all });
  expect(stalled.map(({ name }) => name)).toEqual(['apps', 'shop']);
});
