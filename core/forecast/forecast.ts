import type { Change, Forecast } from '#core/api/edit.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { uidOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { type Judge, type Planned, type Situation, stays, unknown } from '#core/reconcilers/forecaster.ts';
import { isWrittenBy, type Parent } from '#core/reconcilers/parent.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import { asRestart } from './restart.ts';
import { type Evidence, resumedIn, situationOf, sourceOf } from './situation.ts';
import { unreconciledChanges, unreconciledDeletion } from './unreconciled.ts';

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

const isAutoscaler = ({ type }: Parent): boolean => type.role === 'autoscaler';

/** Leaves out an autoscaler that another one owns and steers, as a ScaledObject does its HPA. */
function withoutProxies(parents: Parent[]): Parent[] {
  const scalers = new Set(
    parents.filter(isAutoscaler).flatMap(({ object }) => (object ? [uidOf(object)] : [])),
  );
  return parents.filter(({ object }) => !ownerUids(object).some((uid) => scalers.has(uid)));
}

/** A program that is no known reconciler, and from which the field was taken, may set it again. */
function byRival(parents: Parent[], { takenFrom }: Planned): Forecast | undefined {
  const rival = takenFrom
    .filter((owner) => !parents.some((parent) => isWrittenBy(parent, owner)))
    .map(describeOwner)
    .find(({ person }) => !person);
  return rival && unknown(`${rival.name} also writes this field, and may set it again.`, rival.name);
}

/** An undo that returns a field to its owner stays. One that returns it to an earlier edit is judged as an edit. */
function byUndo(change: Planned, { restores, shape }: Evidence): Forecast | undefined {
  const returnsTo = change.op === 'remove' && restores?.(change, shape) ? [] : change.returnsTo;
  if (!returnsTo || returnsTo.some(({ manager }) => manager === EDIT_MANAGER)) return undefined;
  const names = returnsTo.map((owner) => describeOwner(owner).name).join(' and ');
  return stays(
    names ? `This goes back to ${names}, as it was before the edit.` : 'This is as it was before the edit.',
  );
}

/** Forecasts in these situations and, if any has a pause, again without it. */
function withAfterResume<Subject>(
  situations: Situation[],
  judgeIn: (situations: Situation[]) => (subject: Subject) => Forecast,
): (subject: Subject) => Forecast {
  const now = judgeIn(situations);
  if (!situations.some(({ protection }) => protection.paused)) return now;
  const later = judgeIn(situations.map(resumedIn));
  return (subject) => ({ ...now(subject), afterResume: later(subject).verdict });
}

function judgeOfChanges(
  live: JsonObject,
  situations: Situation[],
  evidence: Evidence,
): (change: Planned) => Forecast {
  const parents = situations.map(({ parent }) => parent);
  const judgesOf = (some: Parent[]): Judge => {
    const judges = situations
      .filter(({ parent }) => some.includes(parent))
      .map((situation) =>
        situation.parent.type.forecaster.changes(situation, sourceOf(live, situation.parent, evidence)),
      );
    return (change) => gravest(judges.map((judge) => judge(change)));
  };
  const byAutoscalers = judgesOf(withoutProxies(parents.filter(isAutoscaler)));
  const byReconcilers = judgesOf(parents.filter((parent) => !isAutoscaler(parent)));
  const byWriters = unreconciledChanges(live, evidence.writer);

  return (change) => {
    const scaled = byAutoscalers(change);
    const undone = byUndo(change, evidence);
    const opinion = gravest([scaled, undone ?? byReconcilers(change)]);
    if (!opinion) return byWriters(change);
    return (opinion.verdict === 'stays' && !undone && byRival(parents, change)) || opinion;
  };
}

export function withForecasts(
  live: JsonObject,
  parents: Parent[],
  changes: Planned[],
  evidence: Evidence,
): Change[] {
  const forecastOf = withAfterResume(
    parents.map((parent) => situationOf(live, parent, evidence.definitions)),
    (situations) => judgeOfChanges(live, situations, evidence),
  );
  const note = evidence.reading?.pending && { provisional: true };
  return changes.map((change) => {
    const forecast = { ...forecastOf(change), ...note };
    const restarts = change.op !== 'remove' && isRestartMark(change);
    return { ...change, forecast: restarts ? asRestart(forecast) : forecast };
  });
}

export function deletionForecast(live: JsonObject, parents: Parent[]): Forecast {
  const forecastOf = withAfterResume<JsonObject>(
    parents.map((parent) => situationOf(live, parent)),
    (situations) => (object) =>
      gravest(situations.map((each) => each.parent.type.forecaster.deletion(each))) ??
      unreconciledDeletion(object),
  );
  return forecastOf(live);
}
