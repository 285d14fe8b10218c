import type { Shape } from '#core/api/schema.ts';
import { isEmpty, touches, union } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { valueAtPointer } from '#core/fields/pointers.ts';
import type { Json, JsonObject } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { claimsAtPause } from '#core/pause/dependents.ts';
import { recordedOn } from '#core/pause/record.ts';
import { isOn, type PauseOption, switchesAgainst } from '#core/pause/switches.ts';
import { claimsNow, writersOf } from '#core/reconcilers/claims.ts';
import type { Planned, Protection, Situation, Source } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';
import type { Switch } from '#core/reconcilers/switch.ts';
import { isAbout, type NoReading, type Reading, sourceFrom } from './reading.ts';

// What a tool's forecaster is told, so that no tool has to read a pause record.

export interface Evidence {
  shape: Shape;
  /** The manager that makes the change, if it is not an edit's. */
  writer?: string;
  /** The manifest that a client-side apply left in an annotation. */
  lastApplied?: Json;
  /** In an undo, whether a change puts back the earlier state. */
  restores?: (change: Planned, shape: Shape) => boolean;
  /** The switches, with the user's own. */
  definitions?: readonly Switch[];
  /** What reading a reconciler's source gave. */
  reading?: Reading | NoReading;
}

/** False for a switch that is on only because a field is absent, as in an Application synced by hand. */
const wasSet = ({ definition, target }: PauseOption): boolean =>
  definition.kind === 'protect' ||
  recordedOn(target).has(definition.id) ||
  [definition.field, ...(definition.alsoAt ?? [])].some(
    (field) => valueAtPointer(target, field) !== undefined,
  );

function protectionBy(options: PauseOption[], { unread }: Parent): Protection {
  // A switch on the object works for someone who may not read the reconciler, and so gets no firm verdict.
  const prevented = unread?.state === 'forbidden' ? ['reverted', 'unknown'] : ['reverted'];
  const preventedBy = options.find((option) => !isOn(option))?.definition.id;
  return {
    paused: options.some((option) => isOn(option) && wasSet(option)),
    offer: (forecast) => (prevented.includes(forecast.verdict) ? { preventedBy, ...forecast } : forecast),
  };
}

export function situationOf(live: JsonObject, parent: Parent, definitions?: readonly Switch[]): Situation {
  const options = switchesAgainst(parent, live, definitions);
  return {
    live,
    parent,
    protection: protectionBy(options, parent),
    suspension: protectionBy(
      options.filter(({ definition }) => definition.kind === 'stop'),
      parent,
    ),
  };
}

/** The same situation once its pauses have ended. */
export const resumedIn = (situation: Situation): Situation => ({
  ...situation,
  protection: { ...situation.protection, paused: false },
  suspension: { ...situation.suspension, paused: false },
});

function inManifest(manifest: Json, live: JsonObject, shape: Shape, path: FieldPath): boolean {
  const spellings =
    live.kind === 'Secret' && path[0] === 'f:data' ? [path, path.with(0, 'f:stringData')] : [path];
  return spellings.some((spelling) => locate(manifest, shape, spelling) !== undefined);
}

/** From the reconciler's claims, now and at each pause, or from its last applied manifest. */
function inferSource(live: JsonObject, parent: Parent, evidence: Evidence, whyUnread?: string): Source {
  const by = nameOf(parent.ref);
  const lastApplied = parent.type.clientSide && evidence.lastApplied;
  const clientSide = Boolean(lastApplied);
  const now = claimsNow(live, parent);
  const remembered = claimsAtPause(live, parent);
  const applied = union(now.reconciler, ...remembered.map(({ reconciler }) => reconciler));
  if (isEmpty(applied) && lastApplied) {
    return { clientSide, sets: (path) => inManifest(lastApplied, live, evidence.shape, path) };
  }

  /** Whoever holds a field may have taken it from the reconciler, unless a pause record shows that it was free. */
  const mayBeInSource = (path: FieldPath): boolean =>
    remembered.length > 0
      ? remembered.every(({ others }) => touches(others, path))
      : touches(now.others, path);

  // A manager that writes by Update owns defaults too, so its claims show only what its source does not set.
  const hasWritten = !isEmpty(applied) || writersOf(live).some((owner) => isWrittenBy(parent, owner));
  const sets: Source['sets'] = (path) => {
    if (touches(applied, path)) return true;
    if (!hasWritten) return { doubt: `This object has the marks of ${by}, but no field that it applied.` };
    const doubt = whyUnread ?? `The object does not show whether ${parent.type.sourceName ?? by} sets it.`;
    return mayBeInSource(path) && { doubt };
  };
  return { clientSide, sets };
}

/** The source as it was read or, failing that, as the object hints at it. */
export function sourceOf(live: JsonObject, parent: Parent, evidence: Evidence): Source {
  const reading = evidence.reading && isAbout(evidence.reading, parent) ? evidence.reading : undefined;
  if (reading?.state === 'read') {
    const clientSide = Boolean(parent.type.clientSide && evidence.lastApplied);
    return { ...sourceFrom(reading, live, parent, evidence.shape), clientSide };
  }
  const inferred = inferSource(live, parent, evidence, reading?.message);
  return reading?.state === 'left' ? { ...inferred, sets: () => ({ doubt: reading.message }) } : inferred;
}
