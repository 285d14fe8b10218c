import { type JsonObject, stringAt } from '#core/json/value.ts';

/** The `reason` of the Event, by which a field selector finds it. */
export const WHO_REASON = 'ChangedWithKadastre';

/** Who made one of Kadastre's writes, and why. `managedFields` names only the tool. */
export interface Who {
  /** Of the object that was written. */
  uid: string;
  /** Of the version that the write made. */
  resourceVersion?: string;
  time: string;
  manager?: string;
  user?: string;
  reason?: string;
  /** JSON pointers. */
  paths: string[];
}

/** Nothing, for any other Event. */
export function readWho(event: JsonObject): Who | undefined {
  if (event.reason !== WHO_REASON) return undefined;
  const noted = (name: string): string | undefined =>
    stringAt(event, 'metadata', 'annotations', `kadastre/${name}`);
  return {
    uid: stringAt(event, 'involvedObject', 'uid') ?? '',
    resourceVersion: stringAt(event, 'involvedObject', 'resourceVersion'),
    time: stringAt(event, 'firstTimestamp') ?? '',
    manager: noted('manager'),
    user: noted('user'),
    reason: noted('reason'),
    paths: noted('paths')?.split('\n') ?? [],
  };
}
