import type { KindRef } from '#core/api/common.ts';
import type { Row } from '#core/api/socket.ts';
import { ownerNames } from '#core/blame/runs.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { dig, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { fieldsOf, type Switch } from '#core/reconcilers/switch.ts';
import { isResumable } from '#core/pause/resume-steps.ts';
import { isOn, stopSwitchesOf } from '#core/pause/switches.ts';

export interface Marker {
  /** The kind has a switch outside its metadata, so a Table must bring whole objects. */
  needsObjects: boolean;
  marksOf: (object: JsonObject) => Pick<Row, 'managers' | 'owners' | 'paused'>;
}

/** `isOn` for many objects. Nearly all lack the switch's fields, which is much quicker to find out. */
function detectorOf(definition: Switch): (target: JsonObject) => boolean {
  const fields = fieldsOf(definition).map(fromPointer);
  return (target) =>
    (definition.orWithout !== undefined || fields.some((keys) => dig(target, ...keys) !== undefined)) &&
    isOn({ definition, target }) &&
    isResumable({ definition, target });
}

/** Works out who writes to each object of a kind, and whether it is paused. */
export function markerFor({ apiVersion, kind }: KindRef, definitions: readonly Switch[]): Marker {
  const own = stopSwitchesOf({ apiVersion, kind }, definitions).map(({ definition }) => definition);
  const possible = definitions
    .filter((definition) => definition.kind === 'protect' || definition.orWith || own.includes(definition))
    .map(detectorOf);
  // Most objects of a list have the same writers, and can share one description of them.
  const described = new Map<string, Pick<Row, 'managers' | 'owners'>>();

  function writersOf(object: JsonObject): Pick<Row, 'managers' | 'owners'> {
    const writers = listAt(object, 'metadata', 'managedFields').map((entry) => ({
      manager: stringAt(entry, 'manager') ?? '',
      operation: stringAt(entry, 'operation') === 'Apply' ? ('Apply' as const) : ('Update' as const),
      subresource: stringAt(entry, 'subresource'),
    }));
    const key = JSON.stringify(writers);
    const description = described.get(key) ?? {
      managers: [...new Set(writers.map(({ manager }) => manager))],
      owners: ownerNames(writers.filter(({ subresource }) => subresource !== 'status')).join(', '),
    };
    described.set(key, description);
    return description;
  }

  return {
    needsObjects: own.some(({ field }) => !field.startsWith('/metadata/')),
    marksOf(object) {
      const { managers, owners } = writersOf(object);
      return { managers, owners, paused: possible.some((isOnIn) => isOnIn(object)) || undefined };
    },
  };
}
