import { expect, test } from 'vitest';
import { RESTART_MARK } from '#core/fields/restart-mark.ts';
import { entriesOf } from '#test/timeline-steps.ts';
import { describeRevert } from './alert-words.ts';
import { revertedFixes } from './reverted.ts';

const writesIn = (entries) =>
  entries
    .filter(({ manager }) => manager === 'me')
    .map(({ resourceVersion }) => ({ from: String(resourceVersion - 1), to: resourceVersion }));
const told = (entries, writes = writesIn(entries)) => revertedFixes(entries, writes).map(describeRevert);

test.each([
  ['2 me=5 robot=2', 'robot set replicas back from 5 to 2.'],
  ['2 me=5 me=8 robot=2', 'robot set replicas back from 8 to 2.'],
  ['2 hpa=3 me=5 robot=2', 'robot set replicas back from 5 to 2.'],
  ['2 me=5 robot=2 me=5 robot=2', 'robot set replicas back from 5 to 2.'],
  ['2 me=5 robot=2 paused', 'robot set replicas back from 5 to 2.'],
  ['- me=5 ?=-', 'An unknown writer removed replicas.'],
  ['2 me=- robot=2', 'robot set replicas back to 2.'],
])('%s is told as: %s', (script, sentence) => {
  expect(told(entriesOf(script))).toEqual([sentence]);
});

test.each([
  ['the fix stands', '2 me=5'],
  ['the user undid it', '2 me=5 me=2'],
  ['it was applied again', '2 me=5 robot=2 me=5'],
  ['someone else put it back', '2 me=5 robot=2 colleague=5'],
  ['a newer value took its place', '2 me=5 robot=6'],
  ['that newer value was set back', '2 me=5 robot=6 robot=2'],
  ["it was a colleague's", '2 colleague=5 robot=2'],
  ['the object is gone', '2 me=5 robot=2 deleted'],
])('nothing is told when %s', (_, script) => {
  expect(told(entriesOf(script))).toEqual([]);
});

test('scaling part of the way back is a revert, and scaling further is none', () => {
  const scaled = (script) =>
    told(
      entriesOf(script).map((entry) => ({
        ...entry,
        writer: { manager: entry.manager, subresource: 'scale' },
      })),
    );
  expect(scaled('2 me=10 hpa=5')).toEqual(['hpa set replicas back from 10 to 5.']);
  expect(scaled('2 me=10 robot=2 hpa=3 hpa=4')).toEqual(['robot set replicas back from 10 to 2.']);
  expect(scaled('2 me=10 robot=2 hpa=10')).toEqual([]);
  expect(scaled('2 me=10 hpa=12')).toEqual([]);
  expect(told(entriesOf('2 me=10 release=5'))).toEqual([]);
});

test("a revert that came before the write's reply is not taken for part of the write", () => {
  expect(told(entriesOf('2 me=5 robot=2'), [{ from: '0', to: '3' }])).toHaveLength(1);
});

test("a write that was not recorded does not adopt the next writer's entry", () => {
  const entries = entriesOf('2 a=3 a=5 robot=3').slice(0, 2);
  expect(told(entries, [{ from: '0', to: '1' }])).toEqual([]);
});

test("a Secret's key is said to be changed, since nobody knows to what", () => {
  expect(told(entriesOf('2 me=5 robot=2', { withheld: 'secret' }))).toEqual([
    'robot changed replicas again.',
  ]);
});

function pair(fix, revert) {
  const [second, first] = entriesOf('2 me=5 robot=2');
  return [
    { ...second, changes: revert },
    { ...first, changes: fix },
  ];
}
const LABELS = ['f:metadata', 'f:labels'];
const added = { op: 'add', path: [...LABELS, 'f:tier'], after: 'web' };
const removed = { op: 'remove', path: LABELS, before: { tier: 'web' } };

test('a field is followed into and out of the map around it, and other changes are left out', () => {
  const other = { op: 'replace', path: ['f:spec', 'f:replicas'], before: 1, after: 2 };
  expect(told(pair([added], [removed, other]))).toEqual(['robot removed metadata.labels.']);
  expect(told(pair([removed], [other, added]))).toEqual(['robot set labels.tier back to web.']);
});

test('the mark of a restart is no fix', () => {
  const mark = { path: RESTART_MARK };
  expect(told(pair([{ ...mark, op: 'add', after: 't' }], [{ ...mark, op: 'remove', before: 't' }]))).toEqual(
    [],
  );
});
