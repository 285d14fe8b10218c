import { expect, test } from 'vitest';
import { Arrangement } from './arrange.ts';
import { eventColumn, readEvent } from './events.ts';

const columns = ['Last Seen', 'Type', 'Reason', 'Object', 'Source', 'Message', 'Count'].map((name) => ({
  name,
}));
const event = (uid, age, printedAt, resourceVersion) => ({
  uid,
  name: uid,
  resourceVersion,
  createdAt: 1e12 - 3_600_000,
  printedAt: 1e12 + printedAt,
  cells: [age, 'Warning', 'BackOff', 'pod/web-1', 'kubelet, node-1', uid, 4],
});

test('an Event is read from its cells', () => {
  expect(readEvent(columns, event('Restarting', '90s', 400, '1'))).toEqual({
    warning: true,
    reason: 'BackOff',
    kind: 'pod',
    name: 'web-1',
    message: 'Restarting',
    source: 'kubelet',
    count: 4,
    lastSeen: 1e12 - 90_000,
  });
});

test('Events are in order of time, whenever each was printed, and then of writing', () => {
  const rows = [
    event('timeless', '<unknown>', 0, '500'),
    event('second', '5s', 900, '99'),
    event('newest', '58s', 60_000, '7'),
    event('third', '65s', 60_100, '100'),
    event('first', '5m', 0, '200'),
  ];
  const column = eventColumn(columns);
  const arranged = new Arrangement([column], column, true).arrange(rows, '');
  expect(arranged.map(({ uid }) => uid)).toEqual(['newest', 'third', 'second', 'first', 'timeless']);
});
