import { Failure } from '#core/api/failure.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupOf, refOf } from '#core/object/identity.ts';
import { ownerReferencesOf } from '#core/object/owner-references.ts';
import { gapIn, type Link, type Parent } from './chain.ts';
import { valueAtPointer } from './pointers.ts';
import { type Mark, READINGS, type Switch } from './switch-row.ts';
import { SWITCHES } from './switch-table.ts';

/** A switch, and the object that carries it: the one in question, or its reconciler. */
export interface Placed {
  row: Switch;
  carrier: JsonObject;
  /** The carrier's context, if it is in another cluster. */
  context?: string;
  /** The reconciler that it keeps away. Without one, it stops the object's own work. */
  against?: Parent;
}

/** An object, what reconciles it, and the switches that are known. */
export interface Scene {
  object: JsonObject;
  chain: Link[];
  table: readonly Switch[];
}

export function hasMark(object: JsonObject, { field, value }: Mark): boolean {
  const found = valueAtPointer(object, field);
  return value === undefined ? found !== undefined : found === value;
}

/** The fields that make the object count as paused by this switch, whoever set them. */
export function fieldsInForce(row: Switch, object: JsonObject): string[] {
  const counts = (field: string): boolean => {
    const found = valueAtPointer(object, field);
    return row.counts && typeof found === 'string'
      ? READINGS[row.counts](found, String(row.value))
      : found === row.value;
  };
  const others = (row.alsoIf ?? []).filter((mark) => hasMark(object, mark)).map(({ field }) => field);
  return [...[row.field, ...(row.alsoAt ?? [])].filter(counts), ...others];
}

export const isOn = ({ row, carrier }: Placed): boolean =>
  fieldsInForce(row, carrier).length > 0 ||
  (row.orWithout !== undefined && !hasMark(carrier, { field: row.orWithout }));

export const isByNameOnly = ({ row }: Placed): boolean => row.kind === 'stop' && row.byNameOnly === true;

const matches = (pattern: string, name: string): boolean =>
  pattern.startsWith('*') ? name.endsWith(pattern.slice(1)) : pattern === name;

export function stopSwitchesOf(carrier: JsonObject, table = SWITCHES): Placed[] {
  const { apiVersion, kind } = refOf(carrier);
  const hasKind = ([group, kinds]: [string, string[]]): boolean =>
    matches(group, groupOf(apiVersion)) && kinds.some((each) => matches(each, kind));
  return table
    .filter(
      (row) =>
        row.kind === 'stop' &&
        (Object.entries(row.kinds).some(hasKind) || row.orWith?.some((field) => hasMark(carrier, { field }))),
    )
    .map((row) => ({ row, carrier }));
}

/** The switches that keep this reconciler away from the object, narrowest first. */
export function switchesAgainst(against: Parent, object: JsonObject, table = SWITCHES): Placed[] {
  const own = table.filter((row) => row.kind === 'protect' && row.from === against.tie.id);
  const theirs = against.object ? stopSwitchesOf(against.object, table) : [];
  return [
    ...own.map((row) => ({ row, carrier: object, against })),
    ...theirs
      .filter(({ row }) => row.kind === 'stop' && !row.protectsNothing)
      .map(({ row, carrier }) => ({ row, carrier, against, context: against.context })),
  ];
}

/** Those that write to the object. An autoscaler has no switch, so its controller stands in for it. */
function writersIn(chain: Link[]): Link[] {
  const direct = chain.filter(({ depth }) => depth === 1);
  const scalers = direct.filter(({ tie }) => tie.id === 'autoscaler');
  const controlsScaler = ({ tie, ref }: Link): boolean =>
    tie.id === 'controller' &&
    scalers.some(({ object }) =>
      ownerReferencesOf(object).some(({ kind, name }) => kind === ref.kind && name === ref.name),
    );
  return [...direct, ...chain.filter((link) => link.depth === 2 && controlsScaler(link))];
}

/** Its own work first, then protection from narrow to wide, and last what would protect nothing. */
function rankOf(placed: Placed): number {
  const { row, against } = placed;
  if (isByNameOnly(placed)) return 5;
  if (!against) return 0;
  if (row.kind === 'stop') return row.harm ? 3 : 2;
  return row.needs && against.object && !hasMark(against.object, row.needs) ? 4 : 1;
}

/** Every switch that bears on the object, the default first. */
function allSwitches({ object, chain, table }: Scene): Placed[] {
  return [
    ...stopSwitchesOf(object, table),
    ...writersIn(chain).flatMap((parent) => switchesAgainst(parent, object, table)),
  ].toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** What can be paused for an object. An ID means the nearest switch that has it. */
export function switchesFor(scene: Scene): Placed[] {
  const all = allSwitches(scene);
  return all.filter((placed) => placed === all.find(({ row }) => row.id === placed.row.id));
}

export function chooseSwitch(scene: Scene, id: string | undefined): Placed {
  const switches = switchesFor(scene);
  const chosen = switches.find((placed) => (id === undefined ? !isByNameOnly(placed) : placed.row.id === id));
  if (chosen) return chosen;
  const gap = gapIn(scene.chain);
  if (gap) throw new Failure('unavailable', gap);
  const name = describeRef(refOf(scene.object));
  const ids = switches.map(({ row }) => row.id).join(', ');
  if (switches.length === 0) {
    throw new Failure(
      'invalid',
      `Nothing can be paused for ${name}: neither it nor its reconciler has a switch.`,
    );
  }
  throw new Failure(
    'invalid',
    id === undefined
      ? `Nothing can be paused to protect ${name}. To stop its own work, name the switch: ${ids}.`
      : `${name} has no switch "${id}". It has: ${ids}.`,
  );
}
