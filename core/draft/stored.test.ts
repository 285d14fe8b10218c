import { expect, test } from 'vitest';
import { editRequest, openDraft } from './draft.ts';
import { editKey, surplusKeys } from './history.ts';
import { isStoredDraft, isStoredEdit, keyPrefix } from './stored.ts';

// Browsers hold records like these. They must always open.
const DRAFT_V1 = {
  version: 1,
  at: '2026-01-02T03:04:05.000Z',
  base: { uid: 'u', resourceVersion: '7', yaml: 'a: 1\n', shape: {} },
  text: 'a: 2\n',
};
const EDIT_V1 = {
  version: 1,
  at: '2026-01-02T03:04:05.000Z',
  uid: 'u',
  fields: [{ name: 'a', hidden: false }],
  undo: { written: 'a: 2\n', earlier: { yaml: 'a: 1\n', owners: [] } },
};

test('version 1 opens, on the base that it was typed on', () => {
  const ref = { apiVersion: 'v1', kind: 'Pod', namespace: 'shop', name: 'api' };
  expect(keyPrefix('prod', ref)).toBe('["prod","v1","Pod","shop","api"]');
  expect([isStoredDraft(DRAFT_V1), isStoredEdit(EDIT_V1)]).toEqual([true, true]);
  const draft = openDraft({ ...DRAFT_V1.base, resourceVersion: '9', yaml: 'a: 3\n' }, DRAFT_V1);
  expect(editRequest(draft)).toEqual({
    uid: 'u',
    resourceVersion: '7',
    base: 'a: 1\n',
    draft: 'a: 2\n',
    take: [],
    binary: [],
  });
});

test.each([
  null,
  'text',
  { ...DRAFT_V1, version: 2 },
  { ...DRAFT_V1, base: {} },
  { ...EDIT_V1, version: 2 },
  { ...EDIT_V1, fields: [null] },
])('a damaged or newer record is not read (%#)', (record) =>
  expect([isStoredDraft(record), isStoredEdit(record)]).toEqual([false, false]),
);

test('the history drops the oldest edits, of one object and of all', () => {
  const keys = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${2000 + index}`);
  expect(surplusKeys([...keys('["a"]', 21), ...keys('["b"]', 5)], '["a"]')).toEqual(['["a"]2000']);
  expect(surplusKeys(['["z"]1999', ...keys('["b"]', 200)], '["a"]')).toEqual(['["z"]1999']);
});

test('the changes of a selection push out only those of earlier selections', () => {
  const run = Array.from({ length: 201 }, (_, index) =>
    editKey(`["${index}"]`, { at: `${2000 + index}` }, true),
  );
  expect(surplusKeys([editKey('["z"]', { at: '1999' }, false), ...run], '["200"]')).toEqual([run[0]]);
});
