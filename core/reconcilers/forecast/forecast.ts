import type { Change, Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import type { Parent } from '../chain.ts';
import type { TieId } from '../ties.ts';
import { controllerForecaster } from './controller.ts';
import { fluxForecaster } from './flux.ts';
import type { Forecaster, Planned } from './forecaster.ts';
import { unreconciledChanges, unreconciledDeletion } from './unreconciled.ts';

const FORECASTERS: Partial<Record<TieId, Forecaster>> = {
  controller: controllerForecaster,
  'flux-kustomization': fluxForecaster,
};

const GRAVITY = { stays: 0, unknown: 1, blocks: 2, reverted: 3 };

/** A change stays only if every reconciler lets it. */
const gravest = (forecasts: Forecast[]): Forecast =>
  forecasts.reduce((a, b) => (GRAVITY[b.verdict] > GRAVITY[a.verdict] ? b : a));

export function withForecasts(live: JsonObject, parents: Parent[], changes: Planned[]): Change[] {
  const judges =
    parents.length > 0
      ? parents.map((parent) => (FORECASTERS[parent.tie.id] ?? controllerForecaster).changes(live, parent))
      : [unreconciledChanges(live)];
  return changes.map((change) => ({ ...change, forecast: gravest(judges.map((judge) => judge(change))) }));
}

export function deletionForecast(live: JsonObject, parents: Parent[]): Forecast {
  if (parents.length === 0) return unreconciledDeletion(live);
  return gravest(
    parents.map((parent) => (FORECASTERS[parent.tie.id] ?? controllerForecaster).deletion(live, parent)),
  );
}
