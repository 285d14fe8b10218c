import { expect, test } from 'vitest';
import { headlineOf, withRollout } from './headline.ts';

test.each([
  [{ Ready: '6/6' }, 'Ready 6/6', 'good'],
  [{ Ready: '0/0' }, 'Ready 0/0', 'neutral'],
  [{ Desired: 3, Ready: 2 }, 'Ready 2/3', 'warn'],
  [{ Ready: '1/2', Status: 'Running' }, 'Ready 1/2', 'warn'],
  [{ Ready: '0/1', Status: 'Init:CrashLoopBackOff' }, 'Init:CrashLoopBackOff', 'bad'],
  [{ Ready: '0/1', Status: 'Completed' }, 'Completed', 'good'],
  [{ Status: 'Ready,SchedulingDisabled' }, 'Ready,SchedulingDisabled', 'warn'],
  [{ Ready: 'False', Status: 'the build failed' }, 'Not ready', 'bad'],
  [{ Status: 'a whole sentence' }, undefined, undefined],
  [{ Data: 3 }, undefined, undefined],
])('%j reads as %s', (row, text, tone) => {
  expect(headlineOf(Object.keys(row), Object.values(row))).toEqual(text && { text, tone });
});

test.each([
  ['2/2', undefined, 'Ready 2/2', 'good'],
  ['2/2', 'unfinished', 'Ready 2/2 · rollout unfinished', 'warn'],
  ['1/2', 'unfinished', 'Ready 1/2', 'warn'],
  ['2/2', 'failed', 'Ready 2/2 · rollout failed', 'bad'],
] as const)('%s ready with the rollout %s reads as %s', (ready, rollout, text, tone) => {
  expect(withRollout(headlineOf(['Ready'], [ready])!, rollout)).toEqual({ text, tone });
});
