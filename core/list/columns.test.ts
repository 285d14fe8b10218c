import { expect, test } from 'vitest';
import { formatAge } from './age.ts';
import { viewColumns } from './columns.ts';

test.each([
  [-5, '0s'],
  [119, '119s'],
  [120, '2m'],
  [330, '5m30s'],
  [179 * 60 + 30, '179m'],
  [3 * 3600 + 300, '3h5m'],
  [47 * 3600, '47h'],
  [52 * 3600, '2d4h'],
  [400 * 86_400, '400d'],
  [731 * 86_400, '2y1d'],
])('%i seconds read as %s', (seconds, text) => {
  expect(formatAge(seconds * 1000)).toBe(text);
});

test.each([
  ['Age', 'string', '<unknown>', '11m'],
  ['Last Seen', 'string', '90s', '2m30s'],
  ['Renewed', 'date', '5s', '65s'],
  ['Created At', 'date', '1970-01-01T00:05:00Z', '6m'],
  ['Last Schedule', 'string', '<none>', '<none>'],
  ['Restarts', 'string', '3 (10s ago)', '3 (70s ago)'],
  ['Interval', 'string', '5m', '5m'],
])('a minute after %s (%s) was printed as %s, it reads %s', (name, type, cell, text) => {
  const [, column] = viewColumns([{ name, type }], { wide: false, namespace: false });
  expect(column.text({ createdAt: 0, printedAt: 600_000, cells: [cell] }, 660_000)).toBe(text);
});

test('the name leads, wide columns come on request, and ids are unique', () => {
  const columns = [{ name: 'Namespace' }, { name: 'Node', wide: true }, { name: 'Name', wide: true }];
  const ids = (show) => viewColumns(columns, show).map(({ id }) => id);
  expect(ids({ wide: false, namespace: false })).toEqual(['name', 'namespace']);
  expect(ids({ wide: true, namespace: true })).toEqual(['name', 'namespace', 'namespace-0', 'node']);
});
