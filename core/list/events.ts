import type { Column, Row } from '#core/api/socket.ts';
import { parseAge } from './age.ts';
import type { ViewColumn } from './columns.ts';
import { textKey } from './sort-key.ts';

/** An Event, as far as the Table that the cluster prints for it tells. */
export interface EventRow {
  warning: boolean;
  reason: string;
  /** In lower case. */
  kind: string;
  name: string;
  message: string;
  source: string;
  count: number;
  /** Milliseconds since the epoch. The cluster prints an age to the second, and after ten minutes to the minute. */
  lastSeen: number;
}

export function readEvent(columns: readonly Column[], row: Row): EventRow {
  const cell = (title: string): string =>
    String(row.cells[columns.findIndex(({ name }) => name === title)] ?? '');
  const [kind = '', ...name] = cell('Object').split('/');
  const age = parseAge(cell('Last Seen'));
  return {
    warning: cell('Type') === 'Warning',
    reason: cell('Reason'),
    kind,
    name: name.join('/'),
    message: cell('Message'),
    // "kubelet, node-1"
    source: cell('Source').split(',')[0] ?? '',
    count: Number(cell('Count')) || 1,
    lastSeen:
      age === undefined ? (row.createdAt ?? row.printedAt) : Math.floor((row.printedAt - age) / 1000) * 1000,
  };
}

/** One column that stands for a whole Event: the filter searches all that is shown, and it sorts oldest first. */
export function eventColumn(columns: readonly Column[]): ViewColumn {
  return {
    id: 'event',
    title: 'Event',
    description: '',
    text(row) {
      const { warning, reason, kind, name, message, source } = readEvent(columns, row);
      return [warning ? 'Warning' : '', reason, row.namespace, `${kind}/${name}`, message, source].join('\n');
    },
    // Within a second, the order of writing.
    key: (row) => textKey(`${readEvent(columns, row).lastSeen} ${row.resourceVersion}`),
  };
}
