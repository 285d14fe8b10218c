import type { Forecast } from '#core/api/edit.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { pointerWithin } from '#core/json/pointer.ts';
import { dig, type Json, type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupOf, nameOf, refOf } from '#core/object/identity.ts';
import {
  type Answer,
  type Forecaster,
  judgeBySource,
  type Planned,
  recreation,
  reverted,
  stays,
  unknown,
} from '#core/reconcilers/forecaster.ts';
import type { Parent } from '#core/reconcilers/parent.ts';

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

const byPolicy = (parent: Parent, outcome: string): Forecast =>
  dig(parent.object, 'spec', 'syncPolicy', 'automated', 'selfHeal') === true
    ? reverted(parent, 'now', `heals itself, and ${outcome} within seconds`)
    : atSync(parent, outcome);

function undoes(live: JsonObject, parent: Parent, change: Planned): Forecast {
  const by = nameOf(parent.ref);
  const ignored = isIgnored(parent, live, change);
  if (ignored === 'no') return byPolicy(parent, 'sets this field again');
  if (ignored === 'maybe')
    return unknown(`${by} sets this field, but its ignoreDifferences may cover it.`, by);
  return listAt(parent.object, 'spec', 'syncPolicy', 'syncOptions').includes('RespectIgnoreDifferences=true')
    ? stays(`${by} ignores this field, also when it syncs.`)
    : atSync(parent, 'ignores this difference, but still sets the field');
}

export const applicationForecaster: Forecaster = {
  changes: (situation, source) =>
    judgeBySource(situation, source, (change) => undoes(situation.live, situation.parent, change)),
  deletion: (situation) => recreation(situation, byPolicy(situation.parent, 'creates it again')),
};
