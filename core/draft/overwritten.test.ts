import { expect, test } from 'vitest';
import { fieldsPath } from '#core/fields/path.ts';
import { overwrittenSince } from './overwritten.ts';

const RESTART = fieldsPath(
  'spec',
  'template',
  'metadata',
  'annotations',
  'kubectl.kubernetes.io/restartedAt',
);
const [SET, ADDED, REMOVED] = ['set', 'added', 'removed'].map((key) => fieldsPath('data', key));
const WRITTEN = `data: { set: mine, added: mine, other: a }
spec: { template: { metadata: { annotations: { kubectl.kubernetes.io/restartedAt: now } } } }
`;
const CHANGES = [SET, ADDED, REMOVED, RESTART].map((path) => ({ path }));
const since = (yaml) => overwrittenSince(WRITTEN, CHANGES, { yaml, shape: {} });

test('a value that was replaced, removed or brought back is overwritten', () => {
  expect(since('data: { set: theirs, removed: back }')).toEqual([
    { path: SET, now: 'theirs' },
    { path: ADDED, now: undefined },
    { path: REMOVED, now: 'back' },
  ]);
});

test("another field, and a restart's mark, are not", () => {
  expect(since('data: { set: mine, added: mine, other: b }')).toEqual([]);
});
