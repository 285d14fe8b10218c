import type { IncomingChange } from '#core/api/pause.ts';
import type { Shape } from '#core/api/schema.ts';
import type { Drift } from '#core/api/source.ts';
import { diffManifests } from '#core/edit/diff.ts';
import { covers, type FieldSet, setOf, touches, union } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { pathId } from '#core/fields/path.ts';
import { toPointer } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { refOf } from '#core/object/identity.ts';
import { claimsAtPause } from '#core/pause/dependents.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';
import { maskSecret } from '#core/secrets/mask.ts';
import type { StandingChange } from './manual-changes.ts';
import type { Reading } from './reading.ts';

export interface Differences {
  /** Made in the cluster. */
  manual: StandingChange[];
  /** Made in the source, and not applied yet. */
  incoming: IncomingChange[];
}

function opOf({ live, source, reordered }: Drift): StandingChange['op'] {
  if (reordered) return 'reorder';
  return live === undefined && source !== undefined ? 'remove' : 'replace';
}

/**
 * Tells which side has moved, for each difference from the source that is not among the `known` manual changes.
 * - A value that the reconciler still holds has changed in the source.
 * - A missing field is new in the source only if the revision applied last lacks it. Otherwise it counts as deleted
 *   by hand, since a deletion leaves no trace.
 * - An order has changed in the source only if that revision has the live one.
 */
export function differencesFrom(
  reading: Reading,
  live: JsonObject,
  parent: Parent,
  shape: Shape,
  known: FieldSet,
): Differences {
  const { earlier, outcome } = reading;
  const ref = refOf(live);
  const writers = writersOf(live);
  const remembered = union(...claimsAtPause(live, parent).map(({ reconciler }) => reconciler));
  const reordered = setOf(
    diffManifests(live, earlier ?? live, shape).flatMap(({ op, path }) => (op === 'reorder' ? [path] : [])),
  );
  const differences: Differences = { manual: [], incoming: [] };

  for (const drift of reading.drift) {
    const { pointer, path, source } = drift;
    const op = opOf(drift);
    if (source === undefined || covers(known, path)) continue;
    const holders = op === 'replace' ? writers.filter(({ fields }) => touches(fields, path)) : [];
    // An autoscaler's count is nobody's fix.
    if (holders.some((owner) => owner.subresource === 'scale' && !describeOwner(owner).person)) continue;
    const isIncoming = {
      replace: holders.some((owner) => isWrittenBy(parent, owner)),
      remove: earlier && !locate(earlier, shape, path) && !touches(remembered, path),
      reorder: earlier && !covers(reordered, path),
      add: false,
    }[op];
    if (isIncoming) {
      const from = reading.placeOf(path);
      differences.incoming.push({
        ref,
        pointer,
        path,
        op: op === 'remove' ? 'add' : op,
        live: drift.live,
        source,
        from,
      });
    } else {
      const manager = holders[0]?.manager ?? '';
      differences.manual.push({
        id: pathId(path),
        path,
        pointer,
        op,
        manager,
        takenFrom: [],
        standing: true,
      });
    }
  }

  const shown = maskSecret(live);
  for (const { op, path, steps } of diffManifests(live, outcome, shape)) {
    if (op !== 'remove' || covers(known, path)) continue;
    differences.incoming.push({
      ref,
      pointer: toPointer(steps),
      path,
      op,
      live: locate(shown, shape, path)?.value,
    });
  }
  return differences;
}
