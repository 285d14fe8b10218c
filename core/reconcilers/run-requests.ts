import { toPointer } from '#core/json/pointer.ts';
import { RECONCILER_TYPES } from './tools.ts';

const REQUESTS = new Set(
  RECONCILER_TYPES.flatMap(({ wakeAnnotation, application }) =>
    [wakeAnnotation ?? [], application?.trigger?.annotation ?? []].flat(),
  ).map((key) => toPointer(['metadata', 'annotations', key])),
);

/** Whether a write to these fields does no more than ask a reconciler to run, as `flux reconcile` does. */
export const onlyAsksForRun = (pointers: string[]): boolean =>
  pointers.length > 0 && pointers.every((pointer) => REQUESTS.has(pointer));
