import type { Change, Forecast } from '#core/api/edit.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { EDIT_MANAGER } from '#core/managers/names.ts';
import { uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import type { Parent } from '../chain.ts';
import type { TieId } from '../ties.ts';
import { argoForecaster } from './argocd.ts';
import { autoscalerForecaster } from './autoscaler.ts';
import { controllerForecaster } from './controller.ts';
import { fluxForecaster, fluxOperatorForecaster } from './flux.ts';
import { type Evidence, type Forecaster, isOf, type Planned, stays, unknown } from './forecaster.ts';
import { helmForecaster, helmReleaseForecaster } from './helm.ts';
import { addonForecaster } from './k3s.ts';
import { unreconciledChanges, unreconciledDeletion } from './unreconciled.ts';

const FORECASTERS: Record<TieId, Forecaster> = {
  controller: controllerForecaster,
  'flux-kustomization': fluxForecaster,
  'flux-helmrelease': helmReleaseForecaster,
  'flux-operator': fluxOperatorForecaster,
  argocd: argoForecaster,
  helm: helmForecaster,
  'k3s-addon': addonForecaster,
  autoscaler: autoscalerForecaster,
};

const GRAVITY = { stays: 0, unknown: 1, blocks: 2, reverted: 3 };
const URGENCY = ['next-deploy', 'interval', 'now'];
const weightOf = ({ verdict, when = 'next-deploy' }: Forecast): number =>
  GRAVITY[verdict] * URGENCY.length + URGENCY.indexOf(when);

/** A change stays only if every reconciler lets it, and a switch helps only if it stops all that do not. */
function gravest(opinions: (Forecast | undefined)[]): Forecast | undefined {
  const [worst, ...rest] = opinions
    .filter((each) => each !== undefined)
    .toSorted((a, b) => weightOf(b) - weightOf(a));
  const stillReverted = rest.some(
    (other) => other.verdict === 'reverted' && other.preventedBy !== worst?.preventedBy,
  );
  return worst && stillReverted ? { ...worst, preventedBy: undefined } : worst;
}

const isAutoscaler = ({ tie }: Parent): boolean => tie.id === 'autoscaler';

/** The HPA of a ScaledObject only does its bidding. */
function withoutProxies(parents: Parent[]): Parent[] {
  const scalers = new Set(
    parents.filter(isAutoscaler).flatMap(({ object }) => (object ? [uidOf(object)] : [])),
  );
  return parents.filter(({ object }) => !ownerUids(object).some((uid) => scalers.has(uid)));
}

/** Safe from the reconcilers is not safe from everyone. */
function byRival(parents: Parent[], { takenFrom }: Planned): Forecast | undefined {
  const rival = takenFrom
    .filter((owner) => !parents.some((parent) => isOf(parent, owner)))
    .map(describeOwner)
    .find(({ person }) => !person);
  return rival && unknown(`${rival.name} also writes this field, and may set it again.`, rival.name);
}

/** A field that an undo gives back is no longer an edit. One that returns to an earlier edit still is. */
function byUndo(change: Planned, { restores, shape }: Evidence): Forecast | undefined {
  const returnsTo = change.op === 'remove' && restores?.(change, shape) ? [] : change.returnsTo;
  if (!returnsTo || returnsTo.some(({ manager }) => manager === EDIT_MANAGER)) return undefined;
  const names = returnsTo.map((owner) => describeOwner(owner).name).join(' and ');
  return stays(
    names ? `This goes back to ${names}, as it was before the edit.` : 'This is as it was before the edit.',
  );
}

export function withForecasts(
  live: JsonObject,
  parents: Parent[],
  changes: Planned[],
  evidence: Evidence,
): Change[] {
  const judgesOf = (some: Parent[]): ((change: Planned) => Forecast | undefined) => {
    const judges = some.map((parent) => FORECASTERS[parent.tie.id].changes(live, parent, evidence));
    return (change) => gravest(judges.map((judge) => judge(change)));
  };
  const byAutoscalers = judgesOf(withoutProxies(parents.filter(isAutoscaler)));
  const byReconcilers = judgesOf(parents.filter((parent) => !isAutoscaler(parent)));
  const byWriters = unreconciledChanges(live);

  function forecastOf(change: Planned): Forecast {
    const scaled = byAutoscalers(change);
    const undone = byUndo(change, evidence);
    const opinion = gravest([scaled, undone ?? byReconcilers(change)]);
    if (!opinion) return byWriters(change);
    return (opinion.verdict === 'stays' && !undone && byRival(parents, change)) || opinion;
  }
  return changes.map((change) => ({ ...change, forecast: forecastOf(change) }));
}

export function deletionForecast(live: JsonObject, parents: Parent[]): Forecast {
  const opinions = parents.map((parent) => FORECASTERS[parent.tie.id].deletion(live, parent));
  return gravest(opinions) ?? unreconciledDeletion(live);
}
