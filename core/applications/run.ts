import type { Run } from '#core/api/applications.ts';
import type { JsonObject } from '#core/json/value.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import { isOn, stopSwitchesOf } from '#core/pause/switches.ts';
import type { Trigger } from '#core/reconcilers/application-type.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import type { Switch } from '#core/reconcilers/switch.ts';

/** What asking this application to run now would do. */
export function runOf(application: JsonObject, trigger: Trigger, definitions?: readonly Switch[]): Run {
  const isStopped = stopSwitchesOf(application, definitions).some(
    (option) => isOn(option) && !trigger.despite?.includes(option.definition.id),
  );
  const fetcher = reconcilerTypeOf(refOf(application))?.application?.fetcher?.(application);
  return {
    ...trigger.outlook(application),
    // Another controller makes an ExternalArtifact, and nothing answers a request to it.
    fetcher: fetcher?.kind === 'ExternalArtifact' ? undefined : fetcher,
    pending: trigger.isPending(application),
    ...(isStopped && {
      refusal: `${nameOf(refOf(application))} is paused, so it would not run. Resume it first.`,
    }),
  };
}
