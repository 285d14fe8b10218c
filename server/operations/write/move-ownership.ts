import { Failure, isFailure } from '#core/api/failure.ts';
import { entryPatch, sameClaims } from '#core/fields/entry-patch.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { equal, type Json, type JsonObject, listAt } from '#core/json/value.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject, patchObject } from '#server/cluster/resources/objects.ts';
import { Denial } from '#server/cluster/denial.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { explainFailedWrite, explainRefusal } from './refusal.ts';
import { Race, untilUnraced } from './races.ts';

const rawEntries = (object: JsonObject): Json[] => listAt(object, 'metadata', 'managedFields');

/**
 * Rewrites managedFields, and no value. `move` is asked again whenever someone else wrote an entry first.
 * If this throws anything but Unconfirmed, ownership is as it was.
 */
export function moveOwnership(
  client: ClusterClient,
  object: JsonObject,
  manager: string,
  move: (entries: Entry[], live: JsonObject) => Entry[],
): Promise<JsonObject> {
  const ref = refOf(object);
  let live = object;

  return untilUnraced(async () => {
    if (uidOf(live) !== uidOf(object))
      throw new Failure('stale', `${describeRef(ref)} was deleted and created again.`);
    const wanted = move(entriesOf(live), live);
    const { operations, written } = entryPatch(live, wanted);
    if (operations.length === 0) return live;

    const reply = await patchObject(client, ref, operations, { manager }).catch(async (error: unknown) => {
      if (error instanceof Denial || !isFailure(error, 'invalid', 'conflict'))
        throw explainFailedWrite(error, live);
      // A failed `test` is answered with a bare 422, so only a second look tells a race from a refusal.
      const tested = live;
      live = await getObject(client, ref);
      const raced =
        error.code === 'conflict' ||
        uidOf(live) !== uidOf(tested) ||
        !equal(rawEntries(live), rawEntries(tested));
      throw raced ? new Race() : explainRefusal(error, live);
    });

    const stored = entriesOf(reply.body);
    if (!written.every((entry) => stored.some((other) => sameClaims(entry, other)))) {
      throw new Failure('invalid', 'The cluster accepted the new owners, but did not store them.');
    }
    return reply.body;
  });
}

/** For a `move` that ends the same when it is made twice, and so can be sent again if its reply is lost. */
export const settleOwnership: typeof moveOwnership = (...move) =>
  moveOwnership(...move).catch((error: unknown) => {
    if (error instanceof Unconfirmed) return moveOwnership(...move);
    throw error;
  });
