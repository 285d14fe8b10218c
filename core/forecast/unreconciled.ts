import type { Owner } from '#core/api/common.ts';
import type { Forecast } from '#core/api/edit.ts';
import { BUNDLE_MANAGER, EDIT_MANAGER } from '#core/fields/manager-names.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { writersOf } from '#core/reconcilers/claims.ts';
import { blocks, type Planned, stays, unknown } from '#core/reconcilers/forecaster.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';

// For an object with no known reconciler, the only evidence is who has written to the object.

const nameOfFirst = (owners: Owner[]): string | undefined => owners[0] && describeOwner(owners[0]).name;

/** A writer is no rival of its own change. */
const programsOf = (live: JsonObject, writer?: string): Owner[] =>
  writersOf(live).filter(
    (owner) => ![EDIT_MANAGER, writer].includes(owner.manager) && !describeOwner(owner).person,
  );

/** These apply without force by default. For any other manager, nothing shows whether it forces. */
const appliesUnforced = ({ manager, operation }: Owner): boolean =>
  (manager === 'kubectl' || manager.startsWith(BUNDLE_MANAGER)) && operation === 'Apply';

export function unreconciledChanges(live: JsonObject, writer?: string): (change: Planned) => Forecast {
  const program = nameOfFirst(programsOf(live, writer));
  return (change) => {
    const applier = change.op !== 'remove' && nameOfFirst(change.takenFrom.filter(appliesUnforced));
    if (applier) {
      return blocks(
        applier,
        `${applier} meets a conflict when it next applies the old value, and fails unless it is forced.`,
      );
    }
    // Whoever restarted it by hand before has no value to put back.
    const rivals = change.takenFrom.filter((each) => !isRestartMark(change) || !describeOwner(each).person);
    const owner = nameOfFirst(rivals);
    if (owner) return unknown(`${owner} wrote this field, and may write it again.`, owner);
    if (program) return unknown(`${program} writes to this object, and may overwrite this.`, program);
    return stays('No reconciler has written to this object.');
  };
}

export function unreconciledDeletion(live: JsonObject): Forecast {
  const program = nameOfFirst(programsOf(live));
  if (program) return unknown(`${program} writes to this object, and may create it again.`, program);
  if (writersOf(live).length === 0) return unknown('The object does not show who created it.');
  return stays('No reconciler has written to this object.');
}
