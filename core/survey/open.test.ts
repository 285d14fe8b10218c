import { expect, test } from 'vitest';
import { openWork, whyOutlastsMerge } from './open.ts';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const ref = (name) => ({ apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name });
const fix = (name, ...fields) => ({ ref: ref(name), uid: name, fields });
const pause = (name, more) => ({ ref: ref(name), switch: 'flux', protects: [], ...more });
const HOLDS = { forecast: { verdict: 'stays', afterResume: 'reverted' } };
const REVERTED = { forecast: { verdict: 'reverted' } };
const SHARED = { shared: true, forecast: { verdict: 'stays' } };
const rows = (manual, paused) =>
  openWork({ manual, paused }, NOW).map((row) => [row.ref.name, row.fate, row.pauses.length]);

test('a fix and the pauses made for it are one row, and a namesake in another cluster is not', () => {
  const paused = [pause('web'), pause('apps', { protects: [ref('db')] }), pause('web', { context: 'hub' })];
  expect(rows([fix('web', HOLDS), fix('db', HOLDS)], paused)).toEqual([
    ['web', 'holds', 1],
    ['db', 'holds', 1],
    ['web', undefined, 1],
  ]);
});

test('an overdue pause leads, and a fix is as safe as its worst field', () => {
  const paused = [
    pause('later', { until: '2026-01-01T13:00:00Z' }),
    pause('late', { until: '2026-01-01T11:00:00Z' }),
  ];
  expect(rows([fix('held', HOLDS), fix('mixed', SHARED, REVERTED)], paused)).toEqual([
    ['late', undefined, 1],
    ['mixed', 'reverted', 0],
    ['held', 'holds', 0],
    ['later', undefined, 1],
  ]);
});

test('a fix that Git has caught up with is open only while it is paused', () => {
  expect(rows([fix('done', SHARED), fix('paused', SHARED)], [pause('paused')])).toEqual([
    ['paused', 'in-git', 1],
  ]);
});

test('a merge is outlasted only for a change that is neither proposed nor given up', () => {
  const waiting = pause('web', { untilLanded: true, proposals: [{ branch: 'fix' }] });
  const [proposed, left] = ['proposed', 'cluster'].map((stage) => ({ stage, forecast: HOLDS.forecast }));
  expect(whyOutlastsMerge(waiting, [fix('web', proposed, left)])).toContain('also revert 1 field');
  expect(
    whyOutlastsMerge(waiting, [fix('web', proposed, { ...left, givenUp: true }), fix('db', left)]),
  ).toBeUndefined();
  // With no proposal, every change is the fix.
  expect(whyOutlastsMerge(pause('web', { untilLanded: true }), [fix('web', left)])).toBeUndefined();
});
