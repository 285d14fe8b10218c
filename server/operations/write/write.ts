import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import type { PlannedChange } from '#core/edit/describe.ts';
import { settlement } from '#core/edit/settle.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { confirmed } from './confirm.ts';
import { settleOwnership } from './move-ownership.ts';
import { hasLanded, type Plan, planWrite, stillHolds } from './plan.ts';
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
  dryRun?: boolean;
}

export interface WriteResult {
  method: Plan['method'];
  changes: PlannedChange[];
  warnings: string[];
  shape: Shape;
  before: JsonObject;
  /** As the write left it, before our claims were trimmed. In a dry run, what it would be. */
  after: JsonObject;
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
  return { method, changes, warnings, shape, before: live, after: outcome };
}

/** If this fails the edit stands, so a failure is a warning. */
async function settle(
  client: ClusterClient,
  plan: Plan,
  written: JsonObject,
  request: WriteRequest,
): Promise<WriteResult> {
  const result = { ...previewOf(plan), after: written };
  const warn = (warning: string): WriteResult => ({ ...result, warnings: [...result.warnings, warning] });
  if (
    entriesOf(written).length === 0 &&
    entriesOf(plan.live).length > 0 &&
    entriesOf(plan.outcome).length > 0
  ) {
    return warn(
      'The edit is saved, but the cluster dropped its record of who owns which field. The object may be too large.',
    );
  }
  const { ownersAfter, handsBack = () => true } = request;
  const returned = plan.changes.filter((change) => change.op !== 'reorder' && handsBack(change, plan.shape));
  const handBack = ownersAfter && { to: ownersAfter(plan.live), paths: returned.map(({ path }) => path) };
  try {
    await settleOwnership(client, written, plan.manager, settlement(plan, written, handBack));
    return result;
  } catch (error) {
    if (!isFailure(error)) throw error;
    if (error.code === 'not-found') return result;
    return warn(
      `The edit is saved, but ${plan.manager} may still own more than was changed. ${error.message}`,
    );
  }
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
    const sent = kept;
    const send = (): Promise<ClusterReply> =>
      sent.method === 'apply'
        ? writeByApply(client, live, sent.configuration, manager)
        : writeByPatch(client, live, target, manager);
    return { plan: sent, written: await confirmed(client, live, send, (now) => hasLanded(sent, now)) };
  });

  return written ? settle(client, plan, written, request) : previewOf(plan);
}
