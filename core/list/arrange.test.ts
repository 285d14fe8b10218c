import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Arrangement } from './arrange.ts';
import { viewColumns } from './columns.ts';

const row = (name, cell) => ({ uid: name, name, resourceVersion: '1', printedAt: 1e12, cells: [name, cell] });
const columnsOf = (name, type = 'string') =>
  viewColumns([{ name: 'Name' }, { name, type }], { wide: false, namespace: false });

function sorted(title, cells, descending = false) {
  const columns = columnsOf(title);
  const rows = cells.map((cell, index) => row(`row-${index}`, cell));
  return new Arrangement(columns, columns[1], descending).arrange(rows, '').map((each) => each.cells[1]);
}

test.each([
  ['Data', [-1, 2, 10]],
  ['Capacity', ['250m', '2', '1k', '1Ki', '512Mi', '1G', '1Gi', '1.5Ti']],
  ['Ready', ['0/2', '3/5', '9/10', '1/1']],
  ['Restarts', ['0', '3 (5d ago)', '12 (1s ago)']],
  ['Last Seen', ['90s', '5m30s', '100m', '3h', '2d4h', '3y']],
  ['Duration', ['100s', '5m', '4h']],
  ['Node', ['node-9', 'Node-10', 'zone']],
  ['IP', ['10.0.0.9', '10.0.0.10', '10.0.1.1']],
])('%s sorts by meaning, with absent values last either way', (title, cells) => {
  expect(sorted(title, ['<none>', ...cells.toReversed()])).toEqual([...cells, '<none>']);
  expect(sorted(title, ['<none>', ...cells], true)).toEqual([...cells.toReversed(), '<none>']);
});

test('the filter wants every word, in any column and any case', () => {
  const rows = [row('web-1', 'Running'), row('web-2', 'Pending'), row('db (1)', 'Running')];
  const arrangement = new Arrangement(columnsOf('Status'), undefined, false);
  expect(arrangement.arrange(rows, ' RUN  web')).toEqual([rows[0]]);
  expect(arrangement.arrange(rows, '(')).toEqual([rows[2]]);
});

test.each([
  ['!Running', ['web-2', 'web-3']],
  ['web !running !COMPLETED', ['web-2']],
  ['web !', ['web-1', 'web-2', 'web-3']],
])('the filter %s leaves out the rows with a word after "!"', (filter, names) => {
  const rows = [row('web-1', 'Running'), row('web-2', 'Pending'), row('web-3', 'Completed')];
  const arranged = new Arrangement(columnsOf('Status'), undefined, false).arrange(rows, filter);
  expect(arranged.map(({ name }) => name)).toEqual(names);
});

test('arranging change by change equals arranging afresh', () => {
  const columns = columnsOf('Data');
  const change = fc.tuple(fc.nat(9), fc.option(fc.nat(3), { freq: 3 }));
  const property = fc.property(fc.array(fc.array(change)), (batches) => {
    const list = new Map();
    const running = new Arrangement(columns, columns[1], true);
    for (const batch of batches) {
      for (const [uid, cell] of batch) {
        if (cell === null) list.delete(uid);
        else list.set(uid, row(`row-${uid}`, cell));
      }
      const rows = [...list.values()];
      expect(running.arrange(rows, '')).toEqual(new Arrangement(columns, columns[1], true).arrange(rows, ''));
    }
  });
  fc.assert(property, { seed: 1 });
});
