import type { Change, Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { deletionForecast, withForecasts } from '#core/reconcilers/forecast/forecast.ts';
import type { Planned } from '#core/reconcilers/forecast/forecaster.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { readParents } from './reconcilers.ts';

/** Says for each change whether it will last. */
export async function forecastChanges(
  client: ClusterClient,
  live: JsonObject,
  changes: Planned[],
): Promise<Change[]> {
  return changes.length === 0 ? [] : withForecasts(live, await readParents(client, live), changes);
}

/** `reverted` means that the object will be brought back. */
export async function forecastDeletion(client: ClusterClient, live: JsonObject): Promise<Forecast> {
  return deletionForecast(live, await readParents(client, live));
}
