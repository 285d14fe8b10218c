import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Failure } from '#core/api/failure.ts';
import { Replica } from '#core/list/replica.ts';
import { Feed, ROWS_PER_UPDATE } from './feed.ts';
import { RowStore } from './row-store.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

let version = 0;
const row = (uid) => ({
  uid: String(uid),
  name: String(uid),
  resourceVersion: String(++version),
  printedAt: 0,
  managers: [],
  cells: [],
});

function read(store, replica = new Replica()) {
  const updates = [];
  const feed = new Feed(store, (update) => {
    updates.push(update);
    replica.apply(update);
  });
  function next() {
    feed.acknowledge();
    vi.runAllTimers();
  }
  return { feed, replica, updates, next };
}

function liveStore(size) {
  const store = new RowStore();
  for (let uid = 0; uid < size; uid++) store.put(row(uid));
  store.setStatus({ state: 'live' });
  return store;
}

test('a long list comes in parts, and is live only with the last', () => {
  const { updates, next } = read(liveStore(ROWS_PER_UPDATE + 1));
  for (let turn = 0; turn < 3; turn++) next();
  expect(updates.map(({ rows, status }) => [rows.length, status?.state])).toEqual([
    [ROWS_PER_UPDATE, undefined],
    [1, 'live'],
  ]);
});

test('a reader that falls behind gets only the net change', () => {
  const store = liveStore(2);
  const { updates, next } = read(store);
  next();
  for (let turn = 0; turn < 1000; turn++) {
    store.put(row(0));
    store.put(row(`brief-${turn}`));
    vi.runAllTimers();
    store.remove(`brief-${turn}`);
  }
  store.remove('1');
  expect(updates).toHaveLength(1);
  next();
  expect(updates[1]).toEqual({ rows: [store.rows.get('0')], removed: ['1'] });
});

test('rows stay stale across a reconnection until the list is whole again', () => {
  const store = liveStore(ROWS_PER_UPDATE + 2);
  const { feed, replica, next } = read(store);
  next();
  next();
  feed.close();
  replica.interrupt(new Failure('unavailable', 'Lost'));
  store.remove('0');
  const again = read(store, replica);
  again.next();
  expect([replica.snapshot.state, replica.snapshot.rows.length]).toEqual(['stale', ROWS_PER_UPDATE + 2]);
  again.next();
  expect([replica.snapshot.state, replica.snapshot.rows.length]).toEqual(['live', ROWS_PER_UPDATE + 1]);
});

test('when one socket takes over from another, what went in between goes, and so does an old gap in health', () => {
  const first = liveStore(2);
  first.healthGap = 'Pods could not be read.';
  const { feed, replica, next } = read(first);
  next();
  expect(replica.snapshot.healthGap).toBe(first.healthGap);
  feed.close();
  replica.startOver();
  read(liveStore(1), replica).next();
  expect(replica.snapshot).toMatchObject({ state: 'live', rows: [{ uid: '0' }], healthGap: undefined });
});

test('a replica ends equal to the store, however changes, acknowledgements and reconnections interleave', () => {
  const step = fc.tuple(fc.constantFrom('put', 'put', 'remove', 'next', 'reconnect'), fc.nat(4));
  const property = fc.property(fc.array(step, { size: 'medium' }), (steps) => {
    const store = liveStore(2);
    let reader = read(store);
    for (const [action, uid] of steps) {
      if (action === 'put') store.put(row(uid));
      if (action === 'remove') store.remove(String(uid));
      if (action === 'next') reader.next();
      if (action !== 'reconnect') continue;
      reader.feed.close();
      reader.replica.interrupt(new Failure('unavailable', 'Lost'));
      reader = read(store, reader.replica);
    }
    reader.next();
    expect(new Set(reader.replica.snapshot.rows)).toEqual(new Set(store.rows.values()));
    expect(reader.replica.snapshot.state).toBe('live');
  });
  fc.assert(property, { seed: 1 });
});
