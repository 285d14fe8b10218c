import type { ObjectRef } from '#core/api/common.ts';
import type { EditRequest, EditResult } from '#core/api/edit.ts';
import { isFailure, withNote } from '#core/api/failure.ts';
import type { Receipt } from '#core/api/pause.ts';
import { dig, equal, type JsonObject, objectAt } from '#core/json/value.ts';
import { resourceVersionOf } from '#core/object/identity.ts';
import { HIDDEN, isSecret, maskSecret } from '#core/secrets/mask.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { editObject } from './edit.ts';
import { pauseObject } from '#server/operations/pause/pause.ts';
import { resumeObject } from '#server/operations/pause/resume.ts';

function hiddenValues(secret: JsonObject): JsonObject {
  const annotations = objectAt(secret, 'metadata', 'annotations');
  const masked = maskSecret(secret);
  const hidden = Object.entries(annotations).filter(
    ([key]) => dig(masked, 'metadata', 'annotations', key) === HIDDEN,
  );
  return { data: objectAt(secret, 'data'), annotations: Object.fromEntries(hidden) };
}

/** A moved resourceVersion makes a Secret's edit stale, unless the pause alone moved it. */
async function pastThePause(
  client: ClusterClient,
  ref: ObjectRef,
  edit: EditRequest,
  before: JsonObject,
): Promise<EditRequest> {
  if (!isSecret(before) || edit.resourceVersion !== resourceVersionOf(before)) return edit;
  const after = await getObject(client, ref);
  return equal(hiddenValues(before), hiddenValues(after))
    ? { ...edit, resourceVersion: resourceVersionOf(after) }
    : edit;
}

/** Says what became of the pause. */
async function takeBack(client: ClusterClient, ref: ObjectRef, undo: Receipt): Promise<string> {
  try {
    const { warnings } = await resumeObject(client, ref, { undo });
    return ['The pause was taken back.', ...warnings].join(' ');
  } catch (error) {
    if (!isFailure(error)) throw error;
    return `The pause could not be taken back, so resume it yourself. ${error.message}`;
  }
}

/**
 * An edit, after the pause that it asks for. If the edit fails, the pause that was made for it is taken back.
 * In doubt the pause stays: lifting it could revert a fix that did land.
 */
export async function pauseThenEdit(
  client: ClusterClient,
  ref: ObjectRef,
  { pause, ...asked }: EditRequest,
): Promise<EditResult> {
  if (!pause || asked.dryRun) return editObject(client, ref, asked);

  const before = await getObject(client, ref);
  // An edit that is invalid, stale or empty needs no pause.
  const preview = await editObject(client, ref, { ...asked, dryRun: true });
  if (preview.method === 'none') return preview;

  const { made, warnings } = await pauseObject(client, ref, pause).catch((error: unknown) => {
    throw withNote(error, 'This was the pause: the edit was not sent.');
  });
  try {
    const result = await editObject(client, ref, await pastThePause(client, ref, asked, before));
    return { ...result, warnings: [...warnings, ...result.warnings] };
  } catch (error) {
    if (!isFailure(error) || error instanceof Unconfirmed) throw withNote(error, 'The pause stays.');
    throw made ? withNote(error, await takeBack(client, ref, made)) : error;
  }
}
