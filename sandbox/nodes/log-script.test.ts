import { expect, test } from 'vitest';
import { LogScript } from './log-script.ts';

const run = { startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-01-01T00:00:03Z', exitCode: 1 };
const linesOf = (script) => Array.from({ length: script.length }, (_, index) => script.line(index, true));

test.each(['0.5', '7', '10000'])('at %s lines a second, a time finds the first line since then', (rate) => {
  const script = new LogScript('web/api', run, rate);
  const lines = linesOf(script);
  expect(lines).toHaveLength(Math.ceil(3 * Number(rate)) + 4);
  for (const second of [0, 1, 2, 3, 4]) {
    const time = `2026-01-01T00:00:0${second}`;
    expect(script.countBefore(Date.parse(`${time}Z`))).toBe(lines.filter((line) => line < time).length);
  }
});

test('the last words fit how the run ended', () => {
  const last = (end) => linesOf(new LogScript('web/api', { ...run, ...end }, undefined)).at(-1);
  expect(last({})).toContain('made to crash');
  expect(last({ exitCode: 137, reason: 'OOMKilled' })).toContain('99% of the limit');
  expect(last({ exitCode: 0 })).toContain('done');
});
