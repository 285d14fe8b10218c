import type { PausedFinding } from '#core/api/survey.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { type JsonObject, objectAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { isDue, isLabelled, RECORD_FIELDS, recordedOn } from '#core/pause/record.ts';
import { isResumable } from '#core/pause/resume-steps.ts';
import { pauseOf } from '#core/pause/state.ts';
import { fieldsInForce, stopSwitchesOf } from '#core/pause/switches.ts';
import { markedTypes } from '#core/reconcilers/chain.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { fieldsOf, type Switch } from '#core/reconcilers/switch.ts';

type Definitions = readonly Switch[];

const inMetadata = (field: string): boolean => field.startsWith('/metadata/');

/** Whether metadata is too little to tell if an object of this kind is paused. */
export const hasSwitchInSpec = (
  kind: { apiVersion: string; kind: string },
  definitions: Definitions,
): boolean =>
  stopSwitchesOf(kind, definitions).some(({ definition }) => !fieldsOf(definition).every(inMetadata));

function switchesOn(object: JsonObject, definitions: Definitions): Switch[] {
  const types = markedTypes(object);
  return [
    ...stopSwitchesOf(object, definitions).map(({ definition }) => definition),
    ...definitions.filter((definition) => definition.kind === 'protect' && types.includes(definition.from)),
  ];
}

/** A quick test of whether an object may be paused, from its metadata alone. */
export function pauseSieve(definitions: Definitions): (object: JsonObject) => boolean {
  const fields = [...RECORD_FIELDS, ...definitions.flatMap(fieldsOf)].filter(inMetadata);
  const keys = new Set(fields.map((field) => fromPointer(field).at(-1)));
  const anyKind = definitions.filter((definition) => definition.kind === 'stop' && definition.orWith);
  const hasKey = (object: JsonObject, map: string): boolean =>
    Object.keys(objectAt(object, 'metadata', map)).some((key) => keys.has(key));
  return (object) =>
    (hasKey(object, 'annotations') || hasKey(object, 'labels')) &&
    (recordedOn(object).size > 0 ||
      isLabelled(object) ||
      [...switchesOn(object, definitions), ...anyKind].some(
        (definition) => fieldsInForce(definition, object).length > 0,
      ));
}

/** The pauses that a whole object carries, whoever made them. */
export function pausesOn(object: JsonObject, definitions: Definitions, now: number): PausedFinding[] {
  const recorded = recordedOn(object);
  // Something must have been set: an Application that never synced by itself is not paused.
  const set = switchesOn(object, definitions).filter((definition) =>
    isResumable({ definition, target: object }),
  );
  const ids = new Set([...set.map(({ id }) => id), ...recorded.keys()]);
  return [...ids].map((id) => {
    const entry = recorded.get(id);
    const definition = definitions.find((each) => each.id === id);
    const option = definition && { definition, target: object };
    const pause = option && pauseOf({ object, definitions, chain: [] }, option, now);
    // A switch from someone else's config file is known by its record alone.
    const { by, reason, since, until } = pause ?? entry ?? {};
    return {
      ref: refOf(object),
      switch: id,
      state: pause?.state ?? 'paused',
      resuming: pause?.resuming,
      rollback: pause?.rollback,
      by,
      owner: pause?.owner,
      reason,
      since,
      until,
      untilLanded: pause?.untilLanded,
      proposals: pause?.proposals,
      overdue: isDue({ until }, now) || undefined,
      kind: definition?.kind,
      effect: definition?.effect ?? 'This switch is not in your config file.',
      resumable: !option || isResumable(option),
      protects: (entry?.for ?? [])
        .filter(({ uid }) => uid !== uidOf(object))
        .map(({ apiVersion, kind, namespace, name }) => ({ apiVersion, kind, namespace, name })),
    };
  });
}

/** The pauses of a reconciler that keep it from its objects, and not those that protect the reconciler itself. */
export function pausesOf(
  { object, context }: Parent,
  definitions: Definitions,
  now: number,
): PausedFinding[] {
  if (!object) return [];
  return pausesOn(object, definitions, now)
    .filter(({ kind }) => kind !== 'protect')
    .map((pause) => Object.assign(pause, { context }));
}
