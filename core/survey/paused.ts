import type { PausedFinding } from '#core/api/survey.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { isLiftable } from '#core/reconcilers/lifts.ts';
import { pauseOf } from '#core/reconcilers/pause-state.ts';
import { isDue, RECORD_POINTER, recordedOn } from '#core/reconcilers/record.ts';
import { fieldsOf, type Switch } from '#core/reconcilers/switch-row.ts';
import { fieldsInForce, isOn, stopSwitchesOf } from '#core/reconcilers/switches.ts';
import { markedTies } from '#core/reconcilers/ties.ts';

type Table = readonly Switch[];

const inMetadata = (field: string): boolean => field.startsWith('/metadata/');

/** Whether metadata is too little to tell if an object of this kind is paused. */
export const hasSwitchInSpec = (kind: { apiVersion: string; kind: string }, table: Table): boolean =>
  stopSwitchesOf(kind, table).some(({ row }) => !fieldsOf(row).every(inMetadata));

function switchesOn(object: JsonObject, table: Table): Switch[] {
  const ties = new Set(markedTies(object).map(({ id }) => id));
  return [
    ...stopSwitchesOf(object, table).map(({ row }) => row),
    ...table.filter((row) => row.kind === 'protect' && ties.has(row.from)),
  ];
}

/** A test of an object's metadata, which most objects fail at the first look at their keys. */
export function pauseSieve(table: Table): (object: JsonObject) => boolean {
  const fields = [RECORD_POINTER, ...table.flatMap(fieldsOf)].filter(inMetadata);
  const keys = new Set(fields.map((field) => fromPointer(field).at(-1)));
  const anyKind = table.filter((row) => row.kind === 'stop' && row.orWith);
  const hasKey = (object: JsonObject, map: string): boolean =>
    Object.keys(objectAt(object, 'metadata', map)).some((key) => keys.has(key));
  return (object) =>
    (hasKey(object, 'annotations') || hasKey(object, 'labels')) &&
    (recordedOn(object).size > 0 ||
      [...switchesOn(object, table), ...anyKind].some((row) => fieldsInForce(row, object).length > 0));
}

/** The pauses that a whole object carries, whoever made them. */
export function pausesOn(object: JsonObject, table: Table, now: number): PausedFinding[] {
  const recorded = recordedOn(object);
  const inForce = switchesOn(object, table).filter((row) => isOn({ row, carrier: object }));
  const ids = new Set([...inForce.map(({ id }) => id), ...recorded.keys()]);
  return [...ids].map((id) => {
    const entry = recorded.get(id);
    const row = table.find((each) => each.id === id);
    const placed = row && { row, carrier: object };
    const pause = placed && pauseOf({ object, table, chain: [] }, placed, now);
    // A switch from someone else's config file is known by its record alone.
    const { by, reason, since, until } = pause ?? entry ?? {};
    return {
      ref: refOf(object),
      switch: id,
      state: pause?.state ?? 'paused',
      resuming: pause?.resuming,
      by,
      owner: pause?.owner,
      reason,
      since,
      until,
      overdue: isDue({ until }, now) || undefined,
      effect: row?.effect ?? 'This switch is not in your config file.',
      resumable: !placed || isLiftable(placed),
      protects: (entry?.for ?? [])
        .filter(({ uid }) => uid !== uidOf(object))
        .map(({ apiVersion, kind, namespace, name }) => ({ apiVersion, kind, namespace, name })),
    };
  });
}
