import type { FreezeStep, Unpausable } from '#core/api/freeze.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { recordedOn } from '#core/pause/record.ts';
import { isResumable } from '#core/pause/resume-steps.ts';
import { isOn, type PauseOption, type ReconciledObject } from '#core/pause/switches.ts';
import { recordWipeWarning, remediesFor, threatTo } from '#core/pause/threats.ts';
import type { Link } from '#core/reconcilers/chain.ts';
import { listedMembers } from '#core/reconcilers/members.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { freezingSwitches, holdsOn } from './holds.ts';

/** A reconciler of the namespace, how many of its objects are there, and what reconciles it in turn. */
export interface Found {
  parent: Parent;
  objects: number;
  chain: Link[];
}

export interface PlannedPause {
  option: PauseOption;
  reconciled: ReconciledObject;
  step: FreezeStep;
  /** False for another tool's pause, which has no record to join and is left as it is. */
  writes: boolean;
}

function stateOf(option: PauseOption, namespace: string): FreezeStep['state'] {
  if (!isOn(option)) return 'running';
  if (!isResumable(option)) return 'manual';
  return holdsOn(option.target, namespace).some(({ inForce }) => inForce) ? 'frozen' : 'paused';
}

function reachOf(reconciler: JsonObject, namespace: string): FreezeStep['elsewhere'] {
  const members = listedMembers(reconciler);
  if (!members) return undefined;
  const places = members.map((member) => member.namespace).filter((place) => place !== namespace);
  return [...new Set(places)]
    .toSorted((a, b) => (a ?? '').localeCompare(b ?? ''))
    .map((place) => ({ namespace: place, objects: places.filter((each) => each === place).length }));
}

/** Why this pause is no use to a freeze, if it is not. */
function obstacleTo(reconciled: ReconciledObject, option: PauseOption): string | undefined {
  if (option.context) return `It is in the context ${option.context}. Pause it there.`;
  if (isOn(option)) return undefined;
  if (option.definition.harm) return `${option.definition.harm} Pause it by itself if you accept that.`;
  const threat = threatTo(reconciled, option);
  return threat && !threat.remedy ? threat.message : recordWipeWarning(reconciled, option.target);
}

/** The pauses that stop one reconciler, from the top down, or why it cannot be stopped. */
function pausesFor(
  { parent, objects, chain }: Found,
  namespace: string,
  definitions: readonly Switch[],
): PlannedPause[] | string {
  const { object, context, type, ref, unread } = parent;
  if (unread) return unread.message;
  if (type.objectless) return 'It has no switch, and writes whenever someone runs it.';
  const options = freezingSwitches(ref, definitions).map((definition): PauseOption => ({
    definition,
    target: object,
    context,
    against: parent,
  }));
  const own = options.find(isOn) ?? options[0];
  if (!own) return 'It has no switch that a freeze can set.';

  const reconciled = { object, chain, definitions };
  const planned = (option: PauseOption, part: Pick<FreezeStep, 'objects' | 'undoes'>): PlannedPause => {
    const { definition, target } = option;
    const state = stateOf(option, namespace);
    return {
      option,
      reconciled,
      step: {
        on: refOf(target),
        switch: definition.id,
        effect: definition.effect,
        state,
        elsewhere: reachOf(target, namespace),
        ...part,
      },
      writes: state === 'running' || recordedOn(target).has(definition.id),
    };
  };
  const pauses = [
    ...remediesFor(reconciled, own)
      .toReversed()
      .map(({ remedy, child }) => planned(remedy, { objects: 0, undoes: refOf(child.target) })),
    planned(own, { objects }),
  ];
  return pauses.map(({ option }) => obstacleTo(reconciled, option)).find(Boolean) ?? pauses;
}

/** A parent that would undo a pause comes before it. */
export function planFreeze(
  found: Found[],
  namespace: string,
  definitions: readonly Switch[],
): { pauses: PlannedPause[]; unpausable: Unpausable[] } {
  const pauses = new Map<string, PlannedPause>();
  const unpausable: Unpausable[] = [];
  for (const each of found) {
    const needed = pausesFor(each, namespace, definitions);
    if (typeof needed === 'string') {
      unpausable.push({ ref: each.parent.ref, objects: each.objects, why: needed });
      continue;
    }
    for (const pause of needed) {
      const key = uidOf(pause.option.target);
      // A parent may reconcile the namespace too, and is then listed for that.
      if (!pauses.has(key) || !pause.step.undoes) pauses.set(key, pause);
    }
  }
  return { pauses: [...pauses.values()], unpausable };
}
