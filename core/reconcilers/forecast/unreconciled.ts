import { BUNDLE_MANAGER } from '#core/managers/names.ts';
import type { Owner } from '#core/api/common.ts';
import type { Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { EDIT_MANAGER } from '#core/managers/names.ts';
import { writersOf } from '../held.ts';
import { blocks, type Planned, stays, unknown } from './forecaster.ts';

// With no tie to a reconciler, the only evidence is who has written to the object.

const nameOfFirst = (owners: Owner[]): string | undefined => owners[0] && describeOwner(owners[0]).name;

const programsOf = (live: JsonObject): Owner[] =>
  writersOf(live).filter((owner) => owner.manager !== EDIT_MANAGER && !describeOwner(owner).person);

/** Of other managers, nothing shows whether they force. */
const appliesUnforced = ({ manager, operation }: Owner): boolean =>
  (manager === 'kubectl' || manager.startsWith(BUNDLE_MANAGER)) && operation === 'Apply';

export function unreconciledChanges(live: JsonObject): (change: Planned) => Forecast {
  const program = nameOfFirst(programsOf(live));
  return (change) => {
    const applier = change.op !== 'remove' && nameOfFirst(change.takenFrom.filter(appliesUnforced));
    if (applier) {
      return blocks(
        applier,
        `${applier} meets a conflict when it next applies the old value, and fails unless it is forced.`,
      );
    }
    const owner = nameOfFirst(change.takenFrom);
    if (owner) return unknown(`${owner} set this field, and may set it again.`, owner);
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
