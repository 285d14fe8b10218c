import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { eventsOf } from './event-stream.ts';

function counting(limit) {
  const work = { emitted: 0, ended: false };
  const events = eventsOf(async (emit, _signal, caughtUp) => {
    try {
      while (work.emitted < limit) {
        emit(++work.emitted);
        await caughtUp();
      }
    } finally {
      work.ended = true;
    }
  });
  return { work, events };
}

test('work waits for a slow reader, who still gets every event', async () => {
  const { work, events } = counting(1000);
  let read = 0;
  for await (const event of events) {
    expect(event).toBe(++read);
    expect(work.emitted - read).toBeLessThan(100);
    await setImmediate();
  }
  expect(read).toBe(1000);
});

test('work that waits ends when the reader leaves', async () => {
  const { work, events } = counting(1000);
  await events.next();
  await setImmediate();
  await events.return(undefined);
  await expect.poll(() => work.ended).toBe(true);
  expect(work.emitted).toBeLessThan(100);
});
