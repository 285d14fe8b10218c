import { z } from 'zod';
import { fieldPath, json, objectRef, owner, pointer } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { PAUSE_MANAGER } from '#core/fields/manager-names.ts';
import { holdersOf } from '#core/fields/pointers.ts';
import { toPointer } from '#core/json/pointer.ts';
import { parseJsonOrNothing, stringifyJson } from '#core/json/text.ts';
import { dig, equal, type JsonObject, numberAt, stringAt, withValue } from '#core/json/value.ts';
import { annotationOf, describeRef, groupKindOf, labelOf, refOf, uidOf } from '#core/object/identity.ts';
import { PAUSE_RECORD } from '#core/object/well-known.ts';

export const PAUSED_LABEL = 'kadastre/paused';
const RECORD_KEYS = ['metadata', 'annotations', PAUSE_RECORD];
const LABEL_KEYS = ['metadata', 'labels', PAUSED_LABEL];
export const RECORD_POINTER = toPointer(RECORD_KEYS);
const LABEL_POINTER = toPointer(LABEL_KEYS);
export const RECORD_FIELDS = [RECORD_POINTER, LABEL_POINTER];

/** All of an object's annotations share 256 KiB. */
const RECORD_LIMIT = 64 * 1024;

// This format is stored in clusters. Version 1 may gain optional keys, so unknown ones are kept.

const objectField = z.looseObject({ ref: objectRef, path: fieldPath });

/** A commit that waits to be merged. `digest` tells whether a field that was given up has changed since. */
const proposal = z.looseObject({
  branch: z.string().optional(),
  url: z.string().optional(),
  fields: z.array(objectField).optional(),
  discard: z.array(objectField.extend({ digest: z.string() })).optional(),
});
export type RecordedProposal = z.infer<typeof proposal>;

/** An object that the pause protects. The switch stays on until the last of these is resumed. */
const dependent = z.looseObject({
  ...objectRef.shape,
  uid: z.string(),
  /** Set when a parent was paused so that it cannot undo a child's pause: the ID of the child's switch. */
  switch: z.string().optional(),
  since: z.iso.datetime().optional(),
  until: z.iso.datetime().optional(),
  /** It needs the pause only until its fix has landed. `revision` is where the source stood when `by` said so. */
  untilLanded: z.looseObject({ by: z.string(), revision: z.string().optional() }).optional(),
  proposals: z.array(proposal).optional(),
  /** The IDs of the edits that it was paused for. The last of them to fail takes it back. Absent if it was asked for outright. */
  edits: z.array(z.string()).optional(),
  /** Set when the dependent is a frozen namespace: its terms, and that this pause is `step` of so many `steps`. */
  freeze: z
    .looseObject({
      by: z.string(),
      reason: z.string().optional(),
      since: z.iso.datetime(),
      step: z.number(),
      steps: z.number(),
    })
    .optional(),
  /** The paths, as FieldsV1, that its reconciler held when it was paused, and those that others held. */
  held: z
    .object({
      reconciler: json,
      others: json,
      /** `reconciler` has the items of each list in the order that they had. */
      ordered: z.boolean().optional(),
    })
    .optional(),
});
export type Dependent = z.infer<typeof dependent>;

const switchRecord = z.looseObject({
  by: z.string(),
  reason: z.string().optional(),
  since: z.iso.datetime(),
  until: z.iso.datetime().optional(),
  for: z.array(dependent),
  /** What was written, so that a resume needs no table of switches. Null if the field was removed. */
  field: pointer.min(1),
  value: z.union([z.string(), z.boolean(), z.null()]),
  /** The previous value is back. The record stays until its owners have it again. */
  resuming: z.boolean().optional(),
  previous: z.union([
    z.object({ absent: pointer.min(1) }),
    z.object({
      value: json,
      owners: z.array(owner.extend({ apiVersion: z.string(), fieldsV1: json.optional() })),
    }),
  ]),
});
export type SwitchRecord = z.infer<typeof switchRecord>;

const pauseRecord = z.looseObject({
  v: z.literal(1),
  uid: z.string(),
  switches: z.record(z.string(), switchRecord),
});
type PauseRecord = z.infer<typeof pauseRecord>;

/** By switch ID. */
export type Recorded = ReadonlyMap<string, SwitchRecord>;

/** `kubectl rollout undo` replaces a Deployment's annotations with the copy that a ReplicaSet has kept. */
export const rollsBackAnnotations = (object: JsonObject): boolean =>
  groupKindOf(object) === 'apps/Deployment';

export const isLabelled = (object: JsonObject): boolean => labelOf(object, PAUSED_LABEL) !== undefined;

/** A record is written with its label. One that another manager wrote alone has come back from a ReplicaSet. */
function cameBack(object: JsonObject): boolean {
  if (!rollsBackAnnotations(object)) return false;
  const managersOf = (field: string): string[] => holdersOf(object, field).map(({ manager }) => manager);
  const [writers, trusted] = [managersOf(RECORD_POINTER), [PAUSE_MANAGER, ...managersOf(LABEL_POINTER)]];
  return writers.length > 0 && !writers.some((manager) => trusted.includes(manager));
}

function read(object: JsonObject): { record?: PauseRecord; leftover?: PauseRecord; problem?: string } {
  const text = annotationOf(object, PAUSE_RECORD);
  if (text === undefined) return {};
  const raw = parseJsonOrNothing(text);
  // Annotations get copied, from a Deployment to its ReplicaSet for one. A copy is no pause.
  if ((stringAt(raw, 'uid') ?? uidOf(object)) !== uidOf(object)) return {};
  const { data } = pauseRecord.safeParse(raw);
  if (data) return cameBack(object) ? { leftover: data } : { record: data };
  const subject = `The annotation ${PAUSE_RECORD} of ${describeRef(refOf(object))}`;
  return (numberAt(raw, 'v') ?? 1) > 1
    ? { problem: `${subject} was written by a newer Kadastre. Upgrade to pause or resume it.` }
    : { problem: `${subject} is not a valid pause record. Repair or remove it to pause or resume.` };
}

export const recordedOn = (object: JsonObject): Recorded =>
  new Map(Object.entries(read(object).record?.switches ?? {}));

/** The record of an earlier pause that a rollback brought back. Its terms bind nobody. */
export const leftoverOn = (object: JsonObject): Recorded =>
  new Map(Object.entries(read(object).leftover?.switches ?? {}));

export const recordProblem = (object: JsonObject): string | undefined => read(object).problem;

export const isDue = ({ until }: { until?: string }, now: number): boolean =>
  until !== undefined && Date.parse(until) <= now;

const withoutHeld = (entry: SwitchRecord): SwitchRecord => ({
  ...entry,
  for: entry.for.map((each) => ({ ...each, held: undefined })),
});

function recordText(record: PauseRecord): string {
  const text = stringifyJson(record);
  if (text.length <= RECORD_LIMIT) return text;
  // The held paths only sharpen forecasts, and must not cost the pause itself.
  const slim = Object.entries(record.switches).map(([id, entry]) => [id, withoutHeld(entry)] as const);
  return stringifyJson({ ...record, switches: Object.fromEntries(slim) });
}

/** Metadata holds no empty maps once stored, so none is left to show up as a change. */
function withMetadata(manifest: JsonObject, keys: string[], value: string | undefined): JsonObject {
  const next = withValue(manifest, keys, value);
  const map = keys.slice(0, -1);
  return equal(dig(next, ...map), {}) ? withValue(next, map, undefined) : next;
}

/** The manifest with one switch of `live`'s record replaced or removed. Refuses to lose a record it cannot read. */
export function withRecord(
  manifest: JsonObject,
  live: JsonObject,
  id: string,
  entry: SwitchRecord | undefined,
): JsonObject {
  const { record, problem } = read(live);
  if (problem) throw new Failure('invalid', problem);
  const switches = new Map(Object.entries(record?.switches ?? {}));
  if (entry) switches.set(id, entry);
  else switches.delete(id);
  const text =
    switches.size > 0
      ? recordText({ ...record, v: 1, uid: uidOf(live), switches: Object.fromEntries(switches) })
      : undefined;
  return withMetadata(withMetadata(manifest, RECORD_KEYS, text), LABEL_KEYS, text && 'true');
}
