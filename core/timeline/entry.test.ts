import { expect, test } from 'vitest';
import { entriesBetween } from './entry.ts';
import { comparedPartOf } from './version.ts';

// What the API server cannot be made to do on cue. The rest is in the recorder's cluster tests.

const NOON = Date.parse('2026-03-04T12:00:00Z');
const at = (seconds) => new Date(NOON + seconds * 1000).toISOString();
const holder = (manager, seconds, ...keys) => ({
  manager,
  operation: 'Update',
  apiVersion: 'v1',
  time: at(seconds),
  fieldsV1: { 'f:data': Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) },
});
const version = (data, ...managedFields) =>
  comparedPartOf({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'settings', uid: 'u', managedFields },
    data,
  });
const between = (before, object, when = {}) =>
  entriesBetween(before, { object, resourceVersion: '7', now: NOON + 60_000, ...when }, {});

test('entries that the API server merges into ancient-changes are not taken for the writer', () => {
  const before = version({ a: '1', b: '1' }, holder('old', 0, 'a', 'b'));
  const after = version({ a: '1' }, holder('ancient-changes', 30, 'a'));
  expect(between(before, after).map(({ manager }) => manager)).toEqual([undefined]);
});

test('after a gap, an owner that was handed its field back is not taken for the writer', () => {
  const before = version({ a: 'paused' }, holder('kadastre-pause', 10, 'a'));
  const after = version({ a: 'running' }, holder('operator', 0, 'a'));
  expect(between(before, after, { gapSince: NOON }).map(({ manager }) => manager)).toEqual([undefined]);
});

test("a version that comes late has its writer's time, or else a span", () => {
  const before = version({ a: '1', b: '1' }, holder('ann', 0, 'a', 'b'));
  const late = { lateSince: NOON + 5000 };
  const [set] = between(before, version({ a: '2', b: '1' }, holder('ann', 20, 'a', 'b')), late);
  expect([set.from, set.time]).toEqual([undefined, at(20)]);
  const [removed] = between(before, version({ a: '1' }, holder('ann', 0, 'a')), late);
  expect([removed.from, removed.time]).toEqual([at(5), at(60)]);
});
