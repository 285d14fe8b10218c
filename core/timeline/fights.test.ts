import { describe, expect, test } from 'vitest';
import { entriesOf, NOW, REPLICAS } from '#test/timeline-steps.ts';
import { fightsIn } from './fights.ts';

const fights = (script: string, options = {}, now = NOW) => fightsIn(entriesOf(script, options), now);
const MINUTE = 60_000;

describe('a fight', () => {
  test('names the field, the flips and what each side sets', () => {
    expect(fights('1 ci=2 night=4 ci=2 night=4 ci=2 night=4 ci=2 night=4')).toMatchObject([
      {
        path: REPLICAS,
        flips: 8,
        managers: ['ci', 'night'],
        sides: [
          { manager: 'ci', value: 2 },
          { manager: 'night', value: 4 },
        ],
      },
    ]);
  });

  test.each([
    ['one side insists while the other varies', '2 hpa=4 hpa=5 flux=2 hpa=6 flux=2', ['flux', 'hpa']],
    ['three take turns', '0 a=1 b=2 c=3 a=1 b=2 c=3', ['a', 'b', 'c']],
    ['a bystander wrote once', '0 someone=9 a=1 b=2 a=1 b=2', ['a', 'b']],
    ['it goes on through a pause', '0 a=1 b=2 a=1 paused b=2 a=1', ['a', 'b']],
    ['one side removes the field', '- a=1 b=- a=1 b=-', ['a', 'b']],
  ])('is found when %s', (_, script, managers) => {
    expect(fights(script)).toMatchObject([{ managers }]);
  });

  test.each([
    ['one writer changes its mind', '1 a=2 a=1 a=2 a=1 a=2 a=1'],
    ['an edit is reverted once, and made again', '1 me=2 flux=1 me=2'],
    ['two take turns to move forward', '1 a=2 b=3 a=4 b=5 a=6 b=7'],
    ['one side cannot be known', '1 a=2 ?=1 a=2 ?=1 a=2 ?=1'],
    ['different people each try once', '1 a=2 flux=1 b=2 flux=1'],
    ['the object was paused since', '1 a=2 b=1 a=2 b=1 paused'],
    ['a reverted fix is made again under a pause', '1 me=2 flux=1 me=2 flux=1 paused me=2'],
    ['a resume lets the fix be reverted', '1 me=2 flux=1 paused me=2 resumed flux=1'],
    ['the object was deleted', '1 a=2 b=1 a=2 b=1 deleted'],
  ])('is not found when %s', (_, script) => {
    expect(fights(script)).toEqual([]);
  });

  test('ends sooner the faster it was', () => {
    const script = '1 a=2 b=1 a=2 b=1';
    const lasts = (stepMs: number, quiet: number) => fights(script, { stepMs }, NOW + quiet).length > 0;
    expect([lasts(2000, MINUTE), lasts(2000, 3 * MINUTE)]).toEqual([true, false]);
    expect([lasts(10 * MINUTE, 15 * MINUTE), lasts(10 * MINUTE, 25 * MINUTE)]).toEqual([true, false]);
  });

  test('is not made of two objects, nor of what the cluster remembers', () => {
    const entries = entriesOf('1 a=2 b=1 a=2 b=1');
    expect(
      fightsIn(
        entries.map((entry) => ({ ...entry, uid: entry.manager ?? '' })),
        NOW,
      ),
    ).toEqual([]);
    expect(
      fightsIn(
        entries.map((entry) => ({ ...entry, origin: 'rollout' })),
        NOW,
      ),
    ).toEqual([]);
  });

  test('is found when the field goes with the map around it', () => {
    const entries = entriesOf('- a=1 b=- a=1 b=-').map((entry) =>
      entry.manager === 'b'
        ? {
            ...entry,
            changes: [{ op: 'remove' as const, pointer: '/spec', path: ['f:spec'], before: { replicas: 1 } }],
          }
        : entry,
    );
    expect(fightsIn(entries, NOW)).toMatchObject([{ path: REPLICAS, flips: 4 }]);
  });

  test("over a Secret's key has no values", () => {
    const [fight] = fights('1 a=2 b=1 a=2 b=1', { withheld: 'secret' });
    expect(fight?.withheld).toBe('secret');
    expect(fight?.sides.map(({ value }) => value)).toEqual([undefined, undefined]);
  });
});
