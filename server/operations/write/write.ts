import type { ObjectRef } from '#core/api/common.ts';
import type { Deviation } from '#core/api/edit.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { describeChanges, type PlannedChange } from '#core/edit/describe.ts';
import type { Probe } from '#core/edit/probe.ts';
import { settlement } from '#core/edit/settle.ts';
import {
  asLanded,
  deviationsOf,
  deviationWarnings,
  hasLanded,
  unseenRollout,
  withoutLaterWrites,
} from '#core/edit/stored.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { entryPatch } from '#core/fields/entry-patch.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { type Deed, fieldsBetween, joinsPause } from '#core/timeline/who.ts';
import { listOf } from '#core/words.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { witnesses } from '#server/operations/witnesses.ts';
import { signWrite } from '#server/operations/who.ts';
import { confirmed } from './confirm.ts';
import { settleOwnership } from './move-ownership.ts';
import { type Plan, planWrite, stillHolds } from './plan.ts';
import { untilUnraced } from './races.ts';
import { writeByApply, writeByPatch } from './requests.ts';

export interface WriteRequest {
  manager: string;
  /** The object that the caller saw. Another of the same name is not written to. */
  uid?: string;
  /** The manifest that the object should have. Asked again whenever the object has moved on. */
  target: (live: JsonObject, shape: Shape) => JsonObject;
  /** The ids of the changes that may take a field from another owner. */
  approved: readonly string[] | 'all';
  /** Who gets the changed fields instead of `manager`. Those that no entry names get no owner. */
  ownersAfter?: (live: JsonObject) => Entry[];
  /** Limits `ownersAfter` to some of the changes. */
  handsBack?: (change: PlannedChange, shape: Shape) => boolean;
  /** Sees the preview just before it is written, and throws to stop that. */
  vet?: (probe: Probe) => void;
  /** For the Event that says who wrote. */
  purpose?: Partial<Pick<Deed, 'verb' | 'reason'>>;
  dryRun?: boolean;
}

export interface WriteResult {
  method: Plan['method'];
  changes: PlannedChange[];
  warnings: string[];
  shape: Shape;
  before: JsonObject;
  /** The values that the write left, and owners that may be from before our claims were trimmed. In a dry run, what it would be. */
  after: JsonObject;
  deviations: Deviation[];
  /** Our claims were neither trimmed nor handed back. A warning says why. */
  unsettled?: true;
}

/** Nothing was written, because a change would take a field without a yes. */
export class Unapproved extends Failure {
  readonly preview: WriteResult;

  constructor(preview: WriteResult) {
    super(
      'conflict',
      'This edit takes fields from other owners. Take or keep each of them; nothing is written yet.',
    );
    this.preview = preview;
  }
}

function previewOf({ method, changes, warnings, shape, live, outcome }: Plan): WriteResult {
  return { method, changes, warnings, shape, before: live, after: outcome, deviations: [] };
}

/** What a write did, told from the object that it left. */
function reportOf(plan: Plan, stored: JsonObject, said: string[]): WriteResult {
  const deviations = deviationsOf(plan, stored);
  const report = { ...previewOf(plan), after: stored, deviations };
  const warned = (warnings: string[]): string[] => [...new Set([...warnings, ...said])];
  if (deviations.length === 0) return { ...report, warnings: warned(plan.warnings) };

  const { changes } = describeChanges({ ...plan, outcome: stored }, 'stored');
  return { ...report, changes, warnings: warned([...deviationWarnings(deviations), ...plan.warnings]) };
}

interface Settled {
  object: JsonObject;
  /** Why our claims are not as they should be. The edit stands all the same. */
  unsettled?: string;
}

/** Settling is a second write, and admission acts on it too. Where that would change a value, the claims stay. */
async function settle(
  client: ClusterClient,
  plan: Plan,
  object: JsonObject,
  { ownersAfter, handsBack = () => true }: WriteRequest,
): Promise<Settled> {
  const { manager, live, outcome, changes, shape } = plan;
  if (entriesOf(object).length === 0 && entriesOf(live).length > 0 && entriesOf(outcome).length > 0) {
    return {
      object,
      unsettled: 'the cluster dropped its record of who owns which field. The object may be too large.',
    };
  }
  const returned = changes.filter((change) => change.op !== 'reorder' && handsBack(change, shape));
  const handBack = ownersAfter && { to: ownersAfter(live), paths: returned.map(({ path }) => path) };
  const leave = (paths: FieldPath[]): never => {
    throw new Failure(
      'conflict',
      `Giving that up takes a second write, at which admission would change ${listOf(paths.map(describePath))}. The claim is left: you can release it under Owners.`,
    );
  };
  try {
    const move = settlement(plan, object, handBack);
    const unseen = unseenRollout(plan, object);
    const settled = await settleOwnership(
      client,
      object,
      manager,
      (entries, now) => {
        const wanted = move(entries);
        return unseen.length > 0 && entryPatch(now, wanted).operations.length > 0 ? leave(unseen) : wanted;
      },
      { vet: ({ paths }) => leave(paths) },
    );
    return { object: settled.sideEffect ? withoutLaterWrites(settled.object, object, shape) : object };
  } catch (error) {
    if (!isFailure(error)) throw error;
    if (error.code === 'not-found') return { object };
    return { object, unsettled: `${manager} may still own more than was changed. ${error.message}` };
  }
}

/** A write that only tends a pause's record is no news, unless it joins that pause. */
async function sign(
  client: ClusterClient,
  { manager, live, shape }: Plan,
  object: JsonObject,
  { purpose = {} }: WriteRequest,
  resourceVersion: string | undefined,
): Promise<void> {
  const fields = fieldsBetween(live, object, shape);
  const { verb, reason } = purpose;
  if (fields.length === 0 && !joinsPause(live, object)) return;
  await signWrite(client, { verb: verb ?? 'changed', object, fields, manager, reason, resourceVersion });
}

/**
 * The one way in which Kadastre changes a value in a live object: preview it on the cluster, write what was
 * previewed if every conflict is approved, then trim our claims to what was typed.
 */
export async function write(
  client: ClusterClient,
  ref: ObjectRef,
  request: WriteRequest,
): Promise<WriteResult> {
  const { manager, approved, uid } = request;
  let kept: Plan | undefined;
  if (!request.dryRun) await witnesses.get(client)?.(ref);

  const { plan, written } = await untilUnraced(async () => {
    const live = await getObject(client, ref);
    if (uid !== undefined && uidOf(live) !== uid) {
      throw new Failure('stale', `${describeRef(ref)} was deleted and created again since you opened it.`);
    }
    const target = manifestOf(request.target(live, await shapeOf(client, live)));
    if (!kept || !stillHolds(kept, live, target)) kept = await planWrite(client, manager, live, target);
    if (kept.method === 'none' || request.dryRun) return { plan: kept };

    const isApproved = ({ id, takenFrom }: PlannedChange): boolean =>
      takenFrom.length === 0 || approved === 'all' || approved.includes(id);
    if (!kept.changes.every(isApproved)) throw new Unapproved(previewOf(kept));
    request.vet?.(kept);
    const sent = kept;
    const send = (): Promise<ClusterReply> =>
      sent.method === 'apply'
        ? writeByApply(client, live, sent.configuration, manager)
        : writeByPatch(client, live, target, manager);
    return { plan: sent, written: await confirmed(client, live, send, (now) => hasLanded(sent, now)) };
  });

  if (!written) return previewOf(plan);

  const saved = written.reread ? asLanded(plan, written.body) : written.body;
  const [{ object, unsettled }] = await Promise.all([
    settle(client, plan, saved, request),
    // A version that was read again may be someone else's.
    sign(client, plan, saved, request, written.reread ? undefined : resourceVersionOf(saved)),
  ]);
  const said = written.warnings;
  if (!unsettled) return reportOf(plan, object, said);
  return { ...reportOf(plan, object, [...said, `The edit is saved, but ${unsettled}`]), unsettled: true };
}
