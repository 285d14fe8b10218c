import { setTimeout as sleep } from 'node:timers/promises';
import type { BundleObject, BundleOptions } from '#core/api/bundle.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { Entry } from '#core/fields/entries.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';

/** What every step of one run of a bundle shares. */
export interface Run {
  client: ClusterClient;
  options: BundleOptions;
  manager: string;
  /** The id of the ApplySet, for a named bundle. */
  partOf?: string;
  /** The managers of bundles that the object in hand has left. Their fields are no conflict. */
  formerManagers?: string[];
  /** What a client-side `kubectl apply` holds of the object in hand, which the bundle inherits. */
  inherited?: Entry[];
  /** Aborts when the run is stopped or out of time. A request that is under way is left to finish, in what time is left. */
  signal: AbortSignal;
  /** Resolves once the reader of the events has room for more, or the run has ended. */
  caughtUp: () => Promise<void>;
}

export type Outcome = Pick<BundleObject, 'result' | 'message' | 'changes' | 'notes'> & {
  object?: JsonObject;
};

/** Calls `look` until it returns true, quickly at first. False if the run ended before that. */
export async function poll({ signal }: Pick<Run, 'signal'>, look: () => Promise<boolean>): Promise<boolean> {
  for (let wait = 50; !signal.aborted; wait = Math.min(wait * 1.5, 1000)) {
    if (await look()) return true;
    await sleep(wait, undefined, { signal }).catch(() => {});
  }
  return false;
}

export function findObject(client: ClusterClient, ref: ObjectRef): Promise<JsonObject | undefined> {
  return getObject(client, ref).catch((error: unknown) => {
    if (!isFailure(error, 'not-found')) throw error;
    return undefined;
  });
}

export function unlessForbidden(error: unknown): undefined {
  if (!isFailure(error, 'forbidden')) throw error;
}
