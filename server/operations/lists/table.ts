import type { Cell, Column, Row } from '#core/api/socket.ts';
import { stringifyJson } from '#core/json/text.ts';
import {
  type Json,
  type JsonObject,
  listAt,
  member,
  numberAt,
  objectAt,
  stringAt,
} from '#core/json/value.ts';
import type { Marker } from './row-marks.ts';

/** An aggregated API may not print Tables, and then answers with plain objects. */
export const ACCEPT_TABLE = 'application/json;as=Table;v=v1;g=meta.k8s.io,application/json';

const PLAIN_COLUMNS: Column[] = [
  { name: 'Name', type: 'string', description: '', wide: false },
  { name: 'Age', type: 'date', description: '', wide: false },
];

export interface Table {
  /** Empty in all but the first event of a watch. */
  columns: Column[];
  rows: Row[];
}

function toColumn(definition: Json): Column {
  return {
    name: stringAt(definition, 'name') ?? '',
    type: stringAt(definition, 'type') ?? 'string',
    description: stringAt(definition, 'description') ?? '',
    wide: (numberAt(definition, 'priority') ?? 0) > 0,
  };
}

function toCell(value: Json): Cell {
  if (value === null) return '';
  return typeof value === 'string' || typeof value === 'number' ? value : stringifyJson(value);
}

function toRow(object: Json | undefined, { marksOf }: Marker, cells?: Cell[]): Row {
  const metadata = objectAt(object, 'metadata');
  const name = stringAt(metadata, 'name') ?? '';
  const namespace = stringAt(metadata, 'namespace');
  const created = stringAt(metadata, 'creationTimestamp');
  const { managers, owners, paused } = marksOf(objectAt(object));
  return {
    // Computed kinds, such as ComponentStatus and metrics, have no uid.
    uid: stringAt(metadata, 'uid') ?? `${namespace ?? ''}/${name}`,
    name,
    namespace,
    resourceVersion: stringAt(metadata, 'resourceVersion') ?? '',
    createdAt: created === undefined ? undefined : Date.parse(created),
    printedAt: Date.now(),
    deleting: stringAt(metadata, 'deletionTimestamp') === undefined ? undefined : true,
    managers,
    owners,
    paused,
    cells: cells ?? [name, ''],
  };
}

/** Reads a page of a list, or the object of a watch event. */
export function readTable(body: JsonObject, marker: Marker): Table {
  if (body.kind !== 'Table' || body.apiVersion !== 'meta.k8s.io/v1') {
    const objects = 'items' in body ? listAt(body, 'items') : [body];
    return { columns: PLAIN_COLUMNS, rows: objects.map((object) => toRow(object, marker)) };
  }
  return {
    columns: listAt(body, 'columnDefinitions').map(toColumn),
    rows: listAt(body, 'rows').map((row) =>
      toRow(member(row, 'object'), marker, listAt(row, 'cells').map(toCell)),
    ),
  };
}
