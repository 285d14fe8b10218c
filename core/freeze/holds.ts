import type { Freeze } from '#core/api/freeze.ts';
import type { JsonObject } from '#core/json/value.ts';
import { groupOf, refOf } from '#core/object/identity.ts';
import { isAsRecorded } from '#core/pause/plan-pause.ts';
import { type Dependent, recordedOn } from '#core/pause/record.ts';
import { stopSwitchesOf } from '#core/pause/switches.ts';
import type { Switch } from '#core/reconcilers/switch.ts';

// A freeze has no object of its own. The namespace is one more dependent of each pause that the freeze needs,
// so a pause that something else needs too outlasts it.

type Mark = NonNullable<Dependent['freeze']>;

/** One pause of a freeze. */
export interface Hold {
  target: JsonObject;
  id: string;
  mark: Mark;
  until?: string;
  /** False once someone has set the switch back. */
  inForce: boolean;
  /** Another dependent keeps the switch on after the thaw. */
  isShared: boolean;
}

/** Not the Namespace's own UID, which its users often may not read. */
const uidFor = (namespace: string): string => `freeze/${namespace}`;

export const dependentFor = (namespace: string, freeze: Mark): Dependent => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  name: namespace,
  uid: uidFor(namespace),
  freeze,
});

export const isFreezeOf = (namespace: string, { uid }: Dependent): boolean => uid === uidFor(namespace);

export function holdsOn(target: JsonObject, namespace: string): Hold[] {
  return [...recordedOn(target)].flatMap(([id, entry]) => {
    const { freeze: mark, until } = entry.for.find((each) => isFreezeOf(namespace, each)) ?? {};
    const inForce = isAsRecorded(target, entry);
    return mark ? [{ target, id, mark, until, inForce, isShared: entry.for.length > 1 }] : [];
  });
}

export function freezeOf(holds: Hold[]): Freeze | undefined {
  const [first] = holds.toSorted((a, b) => a.mark.step - b.mark.step);
  if (!first) return undefined;
  const { by, reason, since, steps } = first.mark;
  const inForce = holds.filter((hold) => hold.inForce);
  return {
    by,
    reason,
    since,
    until: holds.flatMap(({ until }) => until ?? []).toSorted()[0],
    holds: inForce.map(({ target, id }) => ({ on: refOf(target), switch: id })),
    missing: Math.max(steps, holds.length) - inForce.length,
  };
}

/** Kubernetes' own controllers keep Pods alive and Jobs on schedule, which no freeze should stop. */
export const isBuiltIn = ({ apiVersion }: { apiVersion: string }): boolean =>
  ['', 'apps', 'batch'].includes(groupOf(apiVersion));

/** The switches that a freeze may set on this kind. They go by kind alone, so that a few lists find them again. */
export function freezingSwitches(
  { apiVersion, kind }: { apiVersion: string; kind: string },
  definitions: readonly Switch[],
): Switch[] {
  if (isBuiltIn({ apiVersion })) return [];
  return stopSwitchesOf({ apiVersion, kind }, definitions)
    .map(({ definition }) => definition)
    .filter((definition) => definition.kind === 'stop' && !definition.protectsNothing);
}

/** For an API that does not say which kinds it has. */
export const mayHaveHolds = (apiVersion: string, definitions: readonly Switch[]): boolean =>
  definitions
    .flatMap((definition) => (definition.kind === 'stop' ? Object.values(definition.kinds).flat() : []))
    .some((kind) => freezingSwitches({ apiVersion, kind }, definitions).length > 0);
