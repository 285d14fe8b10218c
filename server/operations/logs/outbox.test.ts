import { expect, test } from 'vitest';
import { Outbox } from './outbox.ts';

test('a burst is not being behind, a lasting flood is, and its end is noticed', () => {
  const outbox = new Outbox();
  const behindAfter = (length) => {
    void outbox.put({ lines: [{ text: 'x'.repeat(length) }] });
    outbox.take();
    return outbox.isBehind;
  };
  const flood = Array.from({ length: 12 }, () => behindAfter(500_000));
  expect([flood[2], flood.at(-1), behindAfter(80)]).toEqual([false, true, false]);
});
