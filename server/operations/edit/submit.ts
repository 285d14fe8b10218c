import { randomUUID } from 'node:crypto';
import type { ObjectRef } from '#core/api/common.ts';
import type { EditResult, WriteOptions } from '#core/api/edit.ts';
import { Failure, isFailure, withNote } from '#core/api/failure.ts';
import type { PauseRequest, PauseResult } from '#core/api/pause.ts';
import { restartOf } from '#core/edit/restart.ts';
import { type Restoration, undoOf, withReturns } from '#core/edit/undo.ts';
import { equal, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { withdrawalSteps } from '#core/pause/resume-steps.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { maskChanges, uncoveredCopies } from '#core/edit/secret-changes.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { pauseObject, reasonOf } from '#server/operations/pause/pause.ts';
import { runResume } from '#server/operations/pause/resume.ts';
import { forecastChanges } from '#server/operations/reconcilers/forecast.ts';
import { readReconciled } from '#server/operations/reconcilers/reconcilers.ts';
import { evictionWarnings } from '#server/operations/scheduling/evictions.ts';
import { Unapproved, write, type WriteRequest, type WriteResult } from '#server/operations/write/write.ts';
import { ownWritesOf } from './own-writes.ts';

/** What a user wants an object to become, however they said it. */
export interface Proposal extends Pick<WriteRequest, 'target'> {
  /** Warnings about what was sent, such as a part of it that has no effect. */
  cautions: (live: JsonObject) => string[];
  undoing?: Restoration;
}

async function resultOf(
  client: ClusterClient,
  result: WriteResult,
  undoing?: Restoration,
): Promise<EditResult> {
  const { method, warnings, before, after, shape, deviations, unsettled } = result;
  const changes = undoing && !unsettled ? withReturns(result.changes, shape, undoing) : result.changes;
  const forecast = await forecastChanges(client, result, maskChanges(changes, before, after, shape), undoing);
  return {
    method,
    changes: forecast,
    warnings,
    restart: restartOf(before, after),
    ...(deviations.length > 0 && { deviations }),
  };
}

async function writeProposal(
  client: ClusterClient,
  ref: ObjectRef,
  { target, cautions, undoing }: Proposal,
  { uid, take = [], reason, dryRun }: WriteOptions,
): Promise<EditResult> {
  const send = (): Promise<WriteResult> =>
    write(client, ref, {
      manager: EDIT_MANAGER,
      uid,
      target,
      approved: take,
      ownersAfter: undoing && (() => undoing.owners),
      handsBack: undoing?.restores,
      purpose: { reason },
      dryRun,
    });
  const written = await (dryRun ? send() : ownWritesOf(client).note(ref, send)).catch(
    async (error: unknown) => {
      if (!(error instanceof Unapproved)) throw error;
      const { changes } = await resultOf(client, error.preview, undoing);
      throw new Failure('conflict', error.message, { changes });
    },
  );
  const { before, after, changes, shape } = written;
  const result = await resultOf(client, written, undoing);
  const warnings = [
    ...cautions(before),
    ...uncoveredCopies(before, after),
    ...(dryRun ? await evictionWarnings(client, before, after) : []),
    ...result.warnings,
  ];
  const undo = dryRun || changes.length === 0 ? undefined : undoOf(before, after, changes, shape);
  return { ...result, warnings, undo };
}

const editsIn = (object: JsonObject): Json[] =>
  listAt(object, 'metadata', 'managedFields').filter((entry) => stringAt(entry, 'manager') === EDIT_MANAGER);

/** `before` is the object before the pause. */
async function takeBack(client: ClusterClient, before: JsonObject, id: string): Promise<string | undefined> {
  const stays = 'The pause stays, as another edit or object needs it.';
  try {
    const reconciled = await readReconciled(client, refOf(before));
    const steps = withdrawalSteps(reconciled, id);
    if (steps.length === 0) return undefined;
    // Whoever saw the pause in force has sent their edit without one.
    if (!equal(editsIn(reconciled.object), editsIn(before))) return stays;
    const { ended, warnings } = await runResume(client, reconciled, steps, { confirm: true });
    return ended.length === 0 ? stays : ['The pause was taken back.', ...warnings].join(' ');
  } catch (error) {
    if (!isFailure(error)) throw error;
    return `The pause could not be taken back, so resume it yourself. ${error.message}`;
  }
}

export interface EditPause extends PauseResult {
  /** Lifts what was paused for this edit alone, and says how that went. */
  takeBack: () => Promise<string | undefined>;
}

/** Pauses for an edit that has been previewed and is about to be written. */
export async function pauseFor(
  client: ClusterClient,
  ref: ObjectRef,
  request: PauseRequest,
  preview: EditResult,
): Promise<EditPause> {
  const before = await getObject(client, ref);
  const edit = { id: randomUUID(), reviewed: preview.changes.map(({ path }) => path) };
  const paused = await pauseObject(client, ref, request, edit).catch((error: unknown) => {
    throw withNote(error, 'This was the pause: the edit was not sent.');
  });
  return { ...paused, takeBack: () => takeBack(client, before, edit.id) };
}

export const mayHaveLanded = (error: unknown): boolean => !isFailure(error) || error instanceof Unconfirmed;

/**
 * Previews or writes a proposal, with its forecast and its undo. A pause that is asked for comes first, and is
 * taken back if the write fails. If the write may have landed, the pause stays: lifting it could revert the fix.
 */
export async function submit(
  client: ClusterClient,
  ref: ObjectRef,
  proposal: Proposal,
  { pause, ...options }: WriteOptions,
): Promise<EditResult> {
  const reason = reasonOf(options) ?? reasonOf(pause ?? {});
  const send = (): Promise<EditResult> => writeProposal(client, ref, proposal, { ...options, reason });
  if (!pause || options.dryRun) return send();

  // An edit that is invalid, stale or empty needs no pause.
  const preview = await writeProposal(client, ref, proposal, { ...options, dryRun: true });
  if (preview.method === 'none') return preview;

  const paused = await pauseFor(client, ref, pause, preview);
  try {
    const result = await send();
    return { ...result, warnings: [...paused.warnings, ...result.warnings] };
  } catch (error) {
    if (mayHaveLanded(error)) throw withNote(error, 'The pause stays.');
    const note = await paused.takeBack();
    throw note ? withNote(error, note) : error;
  }
}
