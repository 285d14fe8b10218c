import { Failure } from '#core/api/failure.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupOf, refOf } from '#core/object/identity.ts';
import { ownerReferencesOf } from '#core/object/owner-references.ts';
import { gapIn, type Link } from '#core/reconcilers/chain.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { type FieldMatch, READINGS, type Switch } from '#core/reconcilers/switch.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';

/** One way to pause: a switch, and the object to set it on. */
export interface PauseOption {
  definition: Switch;
  /** The object in question, or its reconciler. */
  target: JsonObject;
  /** The target's context, if it is in another cluster. */
  context?: string;
  /** The reconciler that it keeps away. Without one, it stops the object's own work. */
  against?: Parent;
}

/** An object, what reconciles it, and the switches that are known. */
export interface ReconciledObject {
  object: JsonObject;
  chain: Link[];
  definitions: readonly Switch[];
}

export function matchesField(object: JsonObject, { field, value }: FieldMatch): boolean {
  const found = valueAtPointer(object, field);
  return value === undefined ? found !== undefined : found === value;
}

/** The fields that make the object count as paused by this switch, whoever set them. */
export function fieldsInForce(definition: Switch, object: JsonObject): string[] {
  const counts = (field: string): boolean => {
    const found = valueAtPointer(object, field);
    return definition.counts && typeof found === 'string'
      ? READINGS[definition.counts](found, String(definition.value))
      : found === definition.value;
  };
  const others = (definition.alsoIf ?? [])
    .filter((match) => matchesField(object, match))
    .map(({ field }) => field);
  return [...[definition.field, ...(definition.alsoAt ?? [])].filter(counts), ...others];
}

export const isOn = ({ definition, target }: PauseOption): boolean =>
  fieldsInForce(definition, target).length > 0 ||
  (definition.orWithout !== undefined && !matchesField(target, { field: definition.orWithout }));

export const isByNameOnly = ({ definition }: PauseOption): boolean =>
  definition.kind === 'stop' && definition.byNameOnly === true;

const matches = (pattern: string, name: string): boolean =>
  pattern.startsWith('*') ? name.endsWith(pattern.slice(1)) : pattern === name;

export function stopSwitchesOf(target: JsonObject, definitions = SWITCHES): PauseOption[] {
  const { apiVersion, kind } = refOf(target);
  const hasKind = ([group, kinds]: [string, string[]]): boolean =>
    matches(group, groupOf(apiVersion)) && kinds.some((each) => matches(each, kind));
  return definitions
    .filter(
      (definition) =>
        definition.kind === 'stop' &&
        (Object.entries(definition.kinds).some(hasKind) ||
          definition.orWith?.some((field) => matchesField(target, { field }))),
    )
    .map((definition) => ({ definition, target }));
}

const protects = (definition: Switch, object: JsonObject): boolean =>
  definition.kind === 'stop' &&
  !definition.protectsNothing &&
  (definition.protectsOnly?.includes(refOf(object).kind) ?? true);

/** The switches that keep this reconciler away from the object, narrowest first. */
export function switchesAgainst(against: Parent, object: JsonObject, definitions = SWITCHES): PauseOption[] {
  const own = definitions.filter(
    (definition) => definition.kind === 'protect' && definition.from === against.type,
  );
  const theirs = against.object ? stopSwitchesOf(against.object, definitions) : [];
  return [
    ...own.map((definition) => ({ definition, target: object, against })),
    ...theirs
      .filter(({ definition }) => protects(definition, object))
      .map(({ definition, target }) => ({ definition, target, against, context: against.context })),
  ];
}

/** The reconcilers that write to the object. An autoscaler's own controller counts, since it has the switch. */
function writersIn(chain: Link[]): Link[] {
  const direct = chain.filter(({ depth }) => depth === 1);
  const scalers = direct.filter(({ type }) => type.role === 'autoscaler');
  const controlsScaler = ({ type, ref }: Link): boolean =>
    type.role === 'controller' &&
    scalers.some(({ object }) =>
      ownerReferencesOf(object).some(({ kind, name }) => kind === ref.kind && name === ref.name),
    );
  return [...direct, ...chain.filter((link) => link.depth === 2 && controlsScaler(link))];
}

/** Lowest first: switches that stop the object itself, those that protect it (narrow to wide), and those that protect nothing. */
function rankOf(option: PauseOption): number {
  const { definition, against } = option;
  if (isByNameOnly(option)) return 5;
  if (!against) return 0;
  if (definition.kind === 'stop') return definition.harm ? 3 : 2;
  return definition.needs && against.object && !matchesField(against.object, definition.needs) ? 4 : 1;
}

/** Every switch that bears on the object, the default first. */
function allOptions({ object, chain, definitions }: ReconciledObject): PauseOption[] {
  return [
    ...stopSwitchesOf(object, definitions),
    ...writersIn(chain).flatMap((parent) => switchesAgainst(parent, object, definitions)),
  ].toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** What can be paused for an object. An ID means the nearest switch that has it. */
export function pauseOptions(reconciled: ReconciledObject): PauseOption[] {
  const all = allOptions(reconciled);
  return all.filter(
    (option) => option === all.find(({ definition }) => definition.id === option.definition.id),
  );
}

export function chooseSwitch(reconciled: ReconciledObject, id: string | undefined): PauseOption {
  const switches = pauseOptions(reconciled);
  const chosen = switches.find((option) =>
    id === undefined ? !isByNameOnly(option) : option.definition.id === id,
  );
  if (chosen) return chosen;
  const gap = gapIn(reconciled.chain);
  if (gap) throw new Failure('unavailable', gap);
  const name = describeRef(refOf(reconciled.object));
  const ids = switches.map(({ definition }) => definition.id).join(', ');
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
