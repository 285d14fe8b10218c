import type { ObjectRef } from '#core/api/common.ts';
import type { Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refId, refOf } from '#core/object/identity.ts';
import type { Forecaster, Marked } from './forecaster.ts';
import type { Parent } from './parent.ts';

// An orphan has left its reconciler's source, and still carries the marks.

/** Whether a list of members names the object, at any API version. */
export function isAmong(members: ObjectRef[] | undefined, object: JsonObject): boolean {
  const own = refId(refOf(object));
  return members?.some((member) => refId(member) === own) ?? false;
}

/** Where `asOrphan` gives a forecast, it holds for every change and for a deletion. */
export function exceptOrphans(
  asOrphan: (marked: Marked) => Forecast | undefined,
  usual: Forecaster,
): Forecaster {
  return {
    changes(situation, source) {
      const forecast = asOrphan(situation);
      return forecast ? () => forecast : usual.changes(situation, source);
    },
    deletion: (situation) => asOrphan(situation) ?? usual.deletion(situation),
    isOrphan: (marked) => asOrphan(marked)?.verdict === 'stays',
  };
}

/** Those of an object's reconcilers that still apply it. Its metadata is enough. */
export const stillApplying = (parents: Parent[], live: JsonObject): Parent[] =>
  parents.filter((parent) => !parent.type.forecaster.isOrphan?.({ live, parent }));
