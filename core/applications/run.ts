import type { Run } from '#core/api/applications.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { isOn, stopSwitchesOf } from '#core/pause/switches.ts';
import type { Trigger } from '#core/reconcilers/application-type.ts';
import type { Switch } from '#core/reconcilers/switch.ts';

/** What asking this application to run now would do. */
export function runOf(application: JsonObject, trigger: Trigger, definitions?: readonly Switch[]): Run {
  const isStopped = stopSwitchesOf(application, definitions).some(
    (option) => isOn(option) && !trigger.despite?.includes(option.definition.id),
  );
  return {
    ...trigger.outlook(application),
    pending: trigger.isPending(application),
    ...(isStopped && {
      refusal: `${nameOf(refOf(application))} is paused, so it would not run. Resume it first.`,
    }),
  };
}
