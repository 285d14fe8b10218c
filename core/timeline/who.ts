import type { Shape } from '#core/api/schema.ts';
import { diffManifests } from '#core/edit/diff.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { type JsonObject, stringAt, withValue } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { RECORD_FIELDS, recordedOn } from '#core/pause/record.ts';

/** The `reason` of the Event, by which a field selector finds it. */
export const WHO_REASON = 'ChangedWithKadastre';

const MOST_PATHS = 100;
const PATHS_IN_MESSAGE = 5;
const LONGEST_TEXT = 1000;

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

interface Field {
  pointer: string;
  path: FieldPath;
}

/** What one write did. */
export interface Deed extends Pick<Who, 'resourceVersion' | 'manager' | 'reason'> {
  verb: 'changed' | 'created' | 'deleted' | 'paused' | 'resumed' | 'reassigned';
  object: JsonObject;
  fields?: Field[];
}

const withBlankRecord = (object: JsonObject): JsonObject =>
  RECORD_FIELDS.reduce((rest, pointer) => withValue(rest, fromPointer(pointer), ''), object);

/** What a write changed, but for a pause's own record. */
export const fieldsBetween = (before: JsonObject, after: JsonObject, shape: Shape): Field[] =>
  diffManifests(withBlankRecord(before), withBlankRecord(after), shape).map(({ steps, path }) => ({
    pointer: toPointer(steps),
    path,
  }));

const dependentsOn = (object: JsonObject): number =>
  [...recordedOn(object).values()].flatMap((each) => each.for).length;

/** Whether a write joined a pause, where another only changes its terms. */
export const joinsPause = (before: JsonObject, after: JsonObject): boolean =>
  dependentsOn(after) > dependentsOn(before);

/** "ann changed spec.replicas: payments are down" */
function messageOf({ verb, fields = [], reason }: Deed, user = 'A user of Kadastre'): string {
  const named = fields.slice(0, PATHS_IN_MESSAGE).map(({ path }) => describePath(path));
  const others = fields.length > named.length ? ` and ${fields.length - named.length} more` : '';
  const isOfFields = named.length > 0 && (verb === 'changed' || verb === 'reassigned');
  const what = isOfFields ? `${named.join(', ')}${others}` : 'it';
  return `${user} ${verb} ${what}${reason ? `: ${reason}` : ''}`.slice(0, LONGEST_TEXT);
}

/** It names fields and holds none of their values. `salt` tells it from another of the same millisecond. */
export function whoEvent(deed: Deed, user: string | undefined, now: Date, salt: string): JsonObject {
  const { object, resourceVersion, manager, reason, fields = [] } = deed;
  const { apiVersion, kind, namespace, name } = refOf(object);
  const pointers = fields.slice(0, MOST_PATHS).map(({ pointer }) => pointer);
  const notes = {
    'kadastre/user': user,
    'kadastre/manager': manager,
    'kadastre/reason': reason?.slice(0, LONGEST_TEXT),
    'kadastre/paths': pointers.filter((pointer) => pointer.length <= LONGEST_TEXT).join('\n'),
  };
  const time = now.toISOString();
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: {
      name: `kadastre.${now.getTime().toString(16)}${salt}`,
      // The API server wants the Events of a cluster-scoped object there.
      namespace: namespace ?? 'default',
      annotations: Object.fromEntries(
        Object.entries(notes).flatMap(([key, text]) => (text ? [[key, text]] : [])),
      ),
    },
    involvedObject: {
      apiVersion,
      kind,
      name,
      uid: uidOf(object),
      ...(namespace && { namespace }),
      ...(resourceVersion && { resourceVersion }),
    },
    type: 'Normal',
    reason: WHO_REASON,
    message: messageOf(deed, user),
    source: { component: 'kadastre' },
    firstTimestamp: time,
    lastTimestamp: time,
    count: 1,
  };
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
