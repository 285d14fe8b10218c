import { expect, test } from 'vitest';
import { objection } from './layers.js';

test.each([
  ['core/edit/diff.ts', 'core/fields/path.ts'],
  ['core/edit/diff.ts', 'core/edit/merge.ts'],
  ['web/features/list/list-page.tsx', 'web/shared/rights/write-button.tsx'],
  ['server/cluster/transport/transport.ts', 'server/cluster/client.ts'],
])('%s may import %s', (importer, imported) => {
  expect(objection(importer, imported)).toBeUndefined();
});

test.each([
  ['core/fields/path.ts', 'core/edit/diff.ts', 'core/fields may import only from the layers below it'],
  ['core/yaml/read.ts', 'core/secrets/mask.ts', 'secrets is not in one'],
  ['server/cluster/client.ts', 'server/cluster/contexts.ts', 'contexts.ts is not in one'],
  [
    'web/features/list/a.tsx',
    'web/features/pause/b.tsx',
    'The parts of web/features do not import one another',
  ],
  ['core/novel/a.ts', 'core/json/value.ts', 'Give core/novel a layer'],
])('%s may not import %s', (importer, imported, reason) => {
  expect(objection(importer, imported)).toContain(reason);
});
