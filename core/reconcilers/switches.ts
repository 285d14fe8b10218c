import { Failure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupOf, refOf } from '#core/object/identity.ts';
import type { Parent } from './chain.ts';
import { valueAtPointer } from './pointers.ts';
import { type Switch, SWITCHES } from './switch-table.ts';

/** A switch, and the object that carries it: the one in question, or its reconciler. */
export interface Placed {
  row: Switch;
  carrier: JsonObject;
  /** The reconciler that it keeps away. Without one, it stops the object's own work. */
  against?: Parent;
}

/** The fields that make the object count as paused by this switch, whoever set them. */
export function fieldsInForce(row: Switch, object: JsonObject): string[] {
  return [row.field, ...(row.alsoAt ?? [])].filter((field) => {
    const value = valueAtPointer(object, field);
    return (row.anyCase && typeof value === 'string' ? value.toLowerCase() : value) === row.value;
  });
}

export const isOn = ({ row, carrier }: Placed): boolean => fieldsInForce(row, carrier).length > 0;

export function stopSwitchesOf(carrier: JsonObject, table = SWITCHES): Placed[] {
  const { apiVersion, kind } = refOf(carrier);
  const hasKind = ([group, kinds]: [string, string[]]): boolean =>
    group === groupOf(apiVersion) && kinds.includes(kind);
  return table
    .filter((row) => row.kind === 'stop' && Object.entries(row.kinds).some(hasKind))
    .map((row) => ({ row, carrier }));
}

/** The switches that keep this reconciler away from the object, narrowest first. */
export function switchesAgainst(against: Parent, object: JsonObject, table = SWITCHES): Placed[] {
  const own = table.filter((row) => row.kind === 'protect' && row.from === against.tie.id);
  const theirs = against.object ? stopSwitchesOf(against.object, table) : [];
  return [
    ...own.map((row) => ({ row, carrier: object, against })),
    ...theirs.map(({ row, carrier }) => ({ row, carrier, against })),
  ];
}

/** What can be paused for an object, the default first. An ID means the nearest switch that has it. */
export function switchesFor(object: JsonObject, parents: Parent[], table = SWITCHES): Placed[] {
  const all = [
    ...stopSwitchesOf(object, table),
    ...parents.flatMap((parent) => switchesAgainst(parent, object, table)),
  ];
  return all.filter((placed) => placed === all.find(({ row }) => row.id === placed.row.id));
}

export function chooseSwitch(object: JsonObject, switches: Placed[], id: string | undefined): Placed {
  const name = describeRef(refOf(object));
  if (switches.length === 0) {
    throw new Failure(
      'invalid',
      `Nothing can be paused for ${name}: neither it nor its reconciler has a switch.`,
    );
  }
  const chosen = switches.find(({ row }) => id === undefined || row.id === id);
  if (!chosen) {
    const ids = switches.map(({ row }) => row.id).join(', ');
    throw new Failure('invalid', `${name} has no switch "${id}". It has: ${ids}.`);
  }
  return chosen;
}
