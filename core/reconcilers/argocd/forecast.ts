import type { Forecast } from '#core/api/edit.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { itemsAlong } from '#core/fields/path.ts';
import { pointerWithin } from '#core/json/pointer.ts';
import { dig, equal, isObject, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { isBuiltIn } from '#core/object/built-in.ts';
import { annotationOf, groupOf, nameOf, refOf } from '#core/object/identity.ts';
import { hasWritten } from '#core/reconcilers/claims.ts';
import {
  type Answer,
  type Forecaster,
  type Judge,
  judgeBySource,
  type Planned,
  recreation,
  reverted,
  type Marked,
  type Situation,
  type Source,
  stays,
  unknown,
  wholeObject,
} from '#core/reconcilers/forecaster.ts';
import { exceptOrphans, isAmong } from '#core/reconcilers/orphans.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import { awaitingPruning } from './resources.ts';
import { isWindowClosed } from './sync-windows.ts';

const GLOB = /[*?[{]/;

/** Group and kind are globs, of which only "*" is evaluated. A rule with no name or namespace covers any. */
function targets(rule: Json, live: JsonObject): Answer {
  const { apiVersion, kind, namespace, name } = refOf(live);
  const isElsewhere = Object.entries({ namespace, name }).some(
    ([key, own]) => (stringAt(rule, key) || own) !== own,
  );
  const unmatched = Object.entries({ group: groupOf(apiVersion), kind }).flatMap(([key, own]) => {
    const wanted = stringAt(rule, key) ?? '';
    return wanted === '*' || wanted === own ? [] : [wanted];
  });
  if (isElsewhere || unmatched.some((wanted) => !GLOB.test(wanted))) return 'no';
  return unmatched.length > 0 ? 'maybe' : 'yes';
}

/** jq expressions are not evaluated. */
function covers(rule: Json, { pointer, op }: Planned): Answer {
  const paths = listAt(rule, 'jsonPointers').filter((path) => typeof path === 'string');
  if (paths.some((path) => pointerWithin(pointer, path))) return 'yes';
  if (op !== 'remove' && listAt(rule, 'managedFieldsManagers').includes(EDIT_MANAGER)) return 'yes';
  const mayCover = paths.some((path) => pointerWithin(path, pointer));
  return mayCover || listAt(rule, 'jqPathExpressions').length > 0 ? 'maybe' : 'no';
}

function isIgnored({ object }: Parent, live: JsonObject, change: Planned): Answer {
  const matches = listAt(object, 'spec', 'ignoreDifferences')
    .map((rule) => [targets(rule, live), covers(rule, change)])
    .filter((answers) => !answers.includes('no'));
  if (matches.length === 0) return 'no';
  return matches.some((answers) => !answers.includes('maybe')) ? 'yes' : 'maybe';
}

const atSync = (parent: Parent, outcome: string): Forecast =>
  reverted(parent, 'next-deploy', `${outcome} at its next sync`);

/**
 * How the sync of the source as it is now has ended, if one was tried. A commit that leaves the Application in sync
 * starts none. With `manifest-generate-paths`, a commit elsewhere in the repository does not count as a change.
 */
function attemptAtSource(app: JsonObject): 'none' | 'failed' | 'made' {
  const operation = dig(app, 'status', 'operationState');
  if (!operation) return 'none';
  const tried = dig(operation, 'syncResult');
  const plural = listAt(app, 'spec', 'sources').length > 0 ? 's' : '';
  const [source, revision] = [`source${plural}`, `revision${plural}`];
  // An Application that has a `sourceHydrator` names no source.
  const [synced, wanted] = [dig(tried, source), dig(app, 'spec', source)];
  const isSame =
    (!synced || !wanted || equal(synced, wanted)) &&
    (annotationOf(app, 'argocd.argoproj.io/manifest-generate-paths') ||
      equal(dig(tried, revision), dig(app, 'status', 'sync', revision)));
  if (tried && !isSame) return 'none';
  return ['Failed', 'Error'].includes(stringAt(operation, 'phase') ?? '') ? 'failed' : 'made';
}

/** An automated sync is tried once for each revision, and again only with `selfHeal` and after a success. */
function byPolicy(parent: Parent, outcome: string): Forecast {
  const { object: app, settings: project } = parent;
  const automated = dig(app, 'spec', 'syncPolicy', 'automated');
  if (!app || !isObject(automated) || automated.enabled === false) return atSync(parent, outcome);
  const [heals, attempt] = [automated.selfHeal === true, attemptAtSource(app)];
  if (!heals && attempt !== 'none') return atSync(parent, outcome);
  if (attempt === 'failed') return atSync(parent, `does not heal after its failed sync, but ${outcome}`);
  if (isWindowClosed(project, app, Date.now())) {
    return reverted(
      parent,
      'next-deploy',
      `does not heal while its sync window is closed, but ${outcome} once it opens`,
    );
  }
  const why = heals
    ? 'heals itself'
    : 'has not synced its newest revision, so it syncs at the first difference';
  return reverted(parent, 'now', `${why}, and ${outcome} within seconds`);
}

/** A sync option of the Application, or of the object. */
function hasOption({ live, parent }: Situation, option: string): boolean {
  const own = annotationOf(live, 'argocd.argoproj.io/sync-options')?.split(',') ?? [];
  return [
    ...listAt(parent.object, 'spec', 'syncPolicy', 'syncOptions'),
    ...own.map((each) => each.trim()),
  ].includes(option);
}

function undoes(situation: Situation, change: Planned, unlessIgnored: Forecast): Forecast {
  const { live, parent } = situation;
  const by = nameOf(parent.ref);
  const ignored = isIgnored(parent, live, change);
  if (ignored === 'no') return unlessIgnored;
  if (ignored === 'maybe')
    return unknown(`${by} sets this field, but its ignoreDifferences may cover it.`, by);
  return listAt(parent.object, 'spec', 'syncPolicy', 'syncOptions').includes('RespectIgnoreDifferences=true')
    ? stays(`${by} ignores this field, also when it syncs.`)
    : atSync(parent, 'ignores this difference, but still sets the field');
}

function changes(situation: Situation, source: Source): Judge {
  const { live, parent } = situation;
  const judge = (known: Source, forecast: Forecast): Judge =>
    judgeBySource(situation, known, (change) => undoes(situation, change, forecast));
  const usual = judge(source, byPolicy(parent, 'sets this field again'));
  const withItsList = judge(wholeObject(source), byPolicy(parent, 'sets this whole list again'));
  // A field that Git lacks is no difference, so it starts no sync.
  const replaced = judge(
    wholeObject(source),
    atSync(parent, 'has Replace=true, and replaces the whole object'),
  );
  // A client-side apply cannot merge the lists of a custom resource.
  const setsWholeLists =
    source.clientSide && !isBuiltIn(live) && !hasWritten(live, parent.type.manager, 'Apply');
  const replaces = hasOption(situation, 'Replace=true');

  return (change) => {
    if (source.sets(change.path) === true || change.op === 'remove') return usual(change);
    const list = itemsAlong(change.path)[0]?.slice(0, -1);
    if (setsWholeLists && list && source.sets(list) === true) return withItsList(change);
    return (replaces ? replaced : usual)(change);
  };
}

function asOrphan({ live, parent }: Marked): Forecast | undefined {
  if (!parent.object || !isAmong(awaitingPruning(parent.object), live)) return undefined;
  return stays(
    `This object has left Git, so ${nameOf(parent.ref)} neither updates it nor creates it again. A sync with pruning deletes it.`,
  );
}

export const applicationForecaster: Forecaster = exceptOrphans(asOrphan, {
  changes,
  deletion: (situation) => recreation(situation, byPolicy(situation.parent, 'creates it again')),
});
