import { Failure, isFailure } from '#core/api/failure.ts';
import { type SideEffect, sideEffectOf } from '#core/edit/side-effects.ts';
import { withoutLaterWrites } from '#core/edit/stored.ts';
import { entryPatch, sameClaims } from '#core/fields/entry-patch.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { equal, type Json, type JsonObject, listAt } from '#core/json/value.ts';
import { describeRef, refOf, uidOf } from '#core/object/identity.ts';
import { manifestOf } from '#core/object/manifest.ts';
import type { ClusterClient, ClusterReply } from '#server/cluster/client.ts';
import { getObject, patchObject } from '#server/cluster/resources/objects.ts';
import { Denial } from '#server/cluster/denial.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';
import { explainFailedWrite, explainRefusal } from './refusal.ts';
import { Race, untilUnraced } from './races.ts';

const rawEntries = (object: JsonObject): Json[] => listAt(object, 'metadata', 'managedFields');
const isSameManifest = (a: JsonObject, b: JsonObject): boolean => equal(manifestOf(a), manifestOf(b));

interface MoveOptions {
  /** A move is admitted like any write. This is told first what admission would change, and throws to stop it. */
  vet?: (effect: SideEffect) => void;
  dryRun?: boolean;
}

interface Moved {
  object: JsonObject;
  sideEffect?: SideEffect;
  warnings: string[];
}

/**
 * Rewrites managedFields, and no value. `move` is asked again whenever someone else wrote an entry first.
 * If this throws anything but Unconfirmed, ownership is as it was.
 */
export function moveOwnership(
  client: ClusterClient,
  object: JsonObject,
  manager: string,
  move: (entries: Entry[], live: JsonObject) => Entry[],
  options: MoveOptions = {},
): Promise<Moved> {
  const ref = refOf(object);
  let live = object;

  function send(operations: Json[], dryRun?: boolean): Promise<ClusterReply> {
    return patchObject(client, ref, operations, { manager, dryRun }).catch(async (error: unknown) => {
      if (error instanceof Denial || !isFailure(error, 'invalid', 'conflict'))
        throw (dryRun ? explainRefusal : explainFailedWrite)(error, live);
      // A failed `test` is answered with a bare 422, so only a second look tells a race from a refusal.
      const tested = live;
      live = await getObject(client, ref);
      const raced =
        error.code === 'conflict' ||
        uidOf(live) !== uidOf(tested) ||
        !equal(rawEntries(live), rawEntries(tested));
      throw raced ? new Race() : explainRefusal(error, live);
    });
  }

  async function resultOf({ body, warnings }: ClusterReply): Promise<Moved> {
    const moved = { object: body, warnings };
    if (isSameManifest(live, body)) return moved;
    const shape = await shapeOf(client, live, body);
    return { ...moved, sideEffect: sideEffectOf({ manager, shape, live, target: live, outcome: body }) };
  }

  async function preview(operations: Json[]): Promise<Moved> {
    const result = await resultOf(await send(operations, true));
    if (!result.sideEffect) return result;
    // The patch holds no resourceVersion, so what looks like admission may be someone else's write.
    const compared = live;
    live = await getObject(client, ref);
    if (!isSameManifest(compared, live)) throw new Race();
    return result;
  }

  return untilUnraced(async () => {
    if (uidOf(live) !== uidOf(object))
      throw new Failure('stale', `${describeRef(ref)} was deleted and created again.`);
    const wanted = move(entriesOf(live), live);
    const { operations, written } = entryPatch(live, wanted);
    if (operations.length === 0) return { object: live, warnings: [] };
    if (options.dryRun) return preview(operations);
    const foreseen = options.vet && (await preview(operations)).sideEffect;
    if (foreseen) options.vet?.(foreseen);

    const reply = await send(operations);
    const stored = entriesOf(reply.body);
    if (!written.every((entry) => stored.some((other) => sameClaims(entry, other)))) {
      throw new Failure('invalid', 'The cluster accepted the new owners, but did not store them.');
    }
    if (foreseen || isSameManifest(live, reply.body)) return resultOf(reply);
    return resultOf({ ...reply, body: withoutLaterWrites(reply.body, live, await shapeOf(client, live)) });
  });
}

/** For a `move` that ends the same when it is made twice, and so can be sent again if its reply is lost. */
export const settleOwnership: typeof moveOwnership = (...move) =>
  moveOwnership(...move).catch((error: unknown) => {
    if (error instanceof Unconfirmed) return moveOwnership(...move);
    throw error;
  });
