import pMap from 'p-map';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Unremovable } from '#core/api/survey.ts';
import { locate } from '#core/fields/locate.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { ownedFields } from '#core/fields/owned-fields.ts';
import type { ManualClaim } from '#core/forecast/manual-claims.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { extentsOf, without } from '#core/survey/actions.ts';
import { shownClaimsOf } from '#core/survey/manual.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import { untilUnraced } from '#server/operations/write/races.ts';
import { dryRunPatch } from '#server/operations/write/requests.ts';

/** Each trial is a dry run of the whole object. */
const MOST_TRIALS = 24;
const TRIALS_AT_ONCE = 2;

/** Only the cluster knows what it requires: a container's image is optional in the schema. */
export async function findUnremovable(
  client: ClusterClient,
  ref: ObjectRef,
  signal?: AbortSignal,
): Promise<Unremovable[]> {
  const object = await getObject(client, ref, signal);
  const shape = await shapeOf(client, object);

  async function objection({ path, from }: ManualClaim): Promise<string | undefined> {
    const live = await getObject(client, ref, signal);
    const extents = extentsOf(ownedFields(live, shape), [{ path, owner: from }]);
    const { body } = await dryRunPatch(client, live, without(manifestOf(live), shape, extents), EDIT_MANAGER);
    const valueIn = (version: JsonObject): ReturnType<typeof locate> => locate(version, shape, path);
    const isBack = equal(valueIn(body)?.value, valueIn(live)?.value);
    return isBack ? 'The cluster puts the same value back.' : undefined;
  }

  async function tryOut(claim: ManualClaim): Promise<Unremovable[]> {
    const reason = await untilUnraced(() => objection(claim)).catch((error: unknown) => {
      if (!isFailure(error)) throw error;
      // Any other failure says nothing about the field.
      if (error.code !== 'invalid') return undefined;
      return `The cluster refuses the object without it: ${error.details.problems?.[0]?.message ?? error.message}`;
    });
    return reason ? [{ path: claim.path, reason }] : [];
  }

  const claims = shownClaimsOf(object, shape, knownSwitches(client)).slice(0, MOST_TRIALS);
  return (await pMap(claims, tryOut, { concurrency: TRIALS_AT_ONCE, signal })).flat();
}
