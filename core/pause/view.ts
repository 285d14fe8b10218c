import type { Reconciler, Reconciliation, SwitchView, Threat } from '#core/api/pause.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { conditionOf } from '#core/readiness/conditions.ts';
import type { Link } from '#core/reconcilers/chain.ts';
import { intervalOf } from '#core/reconcilers/parent.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { SWITCHES } from '#core/reconcilers/tools.ts';
import { recordProblem } from './record.ts';
import { isResumable } from './resume-steps.ts';
import { pauseOf } from './state.ts';
import {
  isByNameOnly,
  isOn,
  type PauseOption,
  pauseOptions,
  type ReconciledObject,
  stopSwitchesOf,
} from './switches.ts';
import { threatTo } from './threats.ts';

function stateOf(
  { object, unread }: Link,
  definitions: readonly Switch[],
): Pick<Reconciler, 'state' | 'message'> {
  if (unread) return unread;
  if (stopSwitchesOf(object, definitions).some((option) => isOn(option) && isResumable(option)))
    return { state: 'paused' };
  const ready = conditionOf(object, 'Ready');
  return ready?.status === 'False' ? { state: 'failing', message: ready.text } : { state: 'active' };
}

function wordsFor({ definition, target, against }: PauseOption): Pick<SwitchView, 'subject' | 'reach'> {
  if (definition.kind === 'protect')
    return { subject: `${definition.tool} for this object`, reach: 'this object' };
  const ref = refOf(target);
  const whole = against ? nameOf(ref) : `this ${ref.kind}`;
  const subject = definition.part ? `the ${definition.part} of ${whole}` : whole;
  if (definition.protectsNothing) return { subject, reach: 'this object' };
  const inventory = definition.inventory && valueAtPointer(target, definition.inventory);
  if (!Array.isArray(inventory) || inventory.length < 2)
    return { subject, reach: `all that ${ref.name} does` };
  return { subject, reach: `all ${inventory.length} objects of ${ref.name}` };
}

function threatOf(reconciled: ReconciledObject, option: PauseOption): Threat | undefined {
  const threat = threatTo(reconciled, option);
  return (
    threat && {
      by: threat.link.ref,
      message: threat.message,
      remedy: threat.remedy && wordsFor(threat.remedy),
    }
  );
}

export function viewOf(
  object: JsonObject,
  chain: Link[],
  definitions = SWITCHES,
  now = Date.now(),
): Reconciliation {
  const reconciled = { object, chain, definitions };
  const switches = pauseOptions(reconciled);
  return {
    reconcilers: chain.map((link) => ({
      ref: link.ref,
      context: link.context,
      depth: link.depth,
      interval: intervalOf(link),
      ...stateOf(link, definitions),
    })),
    switches: switches.map((option) => ({
      id: option.definition.id,
      kind: option.against ? 'protect' : 'stop',
      on: refOf(option.target),
      context: option.context,
      effect: option.definition.effect,
      harm: option.definition.harm,
      byNameOnly: isByNameOnly(option) || undefined,
      ...wordsFor(option),
      threat: threatOf(reconciled, option),
      pause: pauseOf(reconciled, option, now),
    })),
    warnings: [...new Set(switches.flatMap(({ target }) => recordProblem(target) ?? []))],
  };
}
