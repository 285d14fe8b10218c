import type { Reconciler, Reconciliation, SwitchView, Threat } from '#core/api/pause.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { conditionOf } from '#core/readiness/conditions.ts';
import { intervalOf, type Link } from './chain.ts';
import { pauseOf } from './pause-state.ts';
import { valueAtPointer } from './pointers.ts';
import { recordProblem } from './record.ts';
import type { Switch } from './switch-row.ts';
import { SWITCHES } from './switch-table.ts';
import { isByNameOnly, isOn, type Placed, type Scene, stopSwitchesOf, switchesFor } from './switches.ts';
import { threatTo } from './threats.ts';

function stateOf({ object, unread }: Link, table: readonly Switch[]): Pick<Reconciler, 'state' | 'message'> {
  if (unread) return unread;
  if (stopSwitchesOf(object, table).some(isOn)) return { state: 'paused' };
  const ready = conditionOf(object, 'Ready');
  return ready?.status === 'False' ? { state: 'failing', message: ready.text } : { state: 'active' };
}

function wordsFor({ row, carrier, against }: Placed): Pick<SwitchView, 'subject' | 'reach'> {
  if (row.kind === 'protect') return { subject: `${row.tool} for this object`, reach: 'this object' };
  const ref = refOf(carrier);
  const subject = against ? nameOf(ref) : `this ${ref.kind}`;
  if (row.protectsNothing) return { subject, reach: 'this object' };
  const inventory = row.inventory && valueAtPointer(carrier, row.inventory);
  if (!Array.isArray(inventory) || inventory.length < 2)
    return { subject, reach: `all that ${ref.name} does` };
  return { subject, reach: `all ${inventory.length} objects of ${ref.name}` };
}

function threatOf(scene: Scene, placed: Placed): Threat | undefined {
  const threat = threatTo(scene, placed);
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
  table = SWITCHES,
  now = Date.now(),
): Reconciliation {
  const scene = { object, chain, table };
  const switches = switchesFor(scene);
  return {
    reconcilers: chain.map((link) => ({
      ref: link.ref,
      context: link.context,
      depth: link.depth,
      interval: intervalOf(link),
      ...stateOf(link, table),
    })),
    switches: switches.map((placed) => ({
      id: placed.row.id,
      kind: placed.against ? 'protect' : 'stop',
      on: refOf(placed.carrier),
      context: placed.context,
      effect: placed.row.effect,
      harm: placed.row.harm,
      byNameOnly: isByNameOnly(placed) || undefined,
      ...wordsFor(placed),
      threat: threatOf(scene, placed),
      pause: pauseOf(scene, placed, now),
    })),
    warnings: [...new Set(switches.flatMap(({ carrier }) => recordProblem(carrier) ?? []))],
  };
}
