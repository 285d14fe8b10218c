import { expect, test } from 'vitest';
import { NOW } from '#test/timeline-steps.ts';
import { changeBefore } from './preceding.ts';

const IMAGE = '/spec/template/spec/containers/0/image';
const entry = (id, secondsBefore, pointer, more = {}) => ({
  id,
  time: new Date(NOW - secondsBefore * 1000).toISOString(),
  event: 'changed',
  changes: pointer ? [{ pointer }] : [],
  ...more,
});

test.each([
  ['the latest of two', [entry('a', 300, IMAGE), entry('b', 60, '/data/url')], 'b'],
  ['not what came after, such as a try at a fix', [entry('a', 300, IMAGE), entry('b', -60, IMAGE)], 'a'],
  ['one in the second in which the problem began', [entry('a', -0.9, IMAGE)], 'a'],
  ['a release rather than the scaling since', [entry('a', 300, IMAGE), entry('b', 9, '/spec/replicas')], 'a'],
  ['the scaling, if that is all', [entry('a', 9, '/spec/replicas')], 'a'],
  ['no label', [entry('a', 9, '/metadata/labels/team')], undefined],
  [
    'no Event or pause',
    [entry('a', 9, '', { event: 'note' }), entry('b', 9, '', { event: 'paused' })],
    undefined,
  ],
  ['nothing of hours ago', [entry('a', 7200, IMAGE)], undefined],
])('the change before a problem is %s', (_, entries, id) => {
  expect(changeBefore(entries, NOW)?.id).toBe(id);
});
