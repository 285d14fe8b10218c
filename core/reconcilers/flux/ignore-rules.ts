import { pointerWithin } from '#core/json/pointer.ts';
import { type Json, type JsonObject, listAt, objectAt } from '#core/json/value.ts';
import { groupOf, refOf } from '#core/object/identity.ts';
import type { Answer } from '#core/reconcilers/forecaster.ts';

const PLAIN_NAME = /^[\w.:-]*$/;

/** Targets may hold Go regular expressions and selectors. Those are not evaluated: they are a "maybe". */
function targets(rule: Json, live: JsonObject): Answer {
  const { apiVersion, kind, namespace, name } = refOf(live);
  const version = apiVersion.split('/').at(-1);
  const facts = new Map(Object.entries({ group: groupOf(apiVersion), version, kind, namespace, name }));
  const answers = Object.entries(objectAt(rule, 'target')).map(([key, wanted]): Answer => {
    if (wanted === '' || wanted === facts.get(key)) return 'yes';
    return facts.has(key) && typeof wanted === 'string' && PLAIN_NAME.test(wanted) ? 'no' : 'maybe';
  });
  return answers.find((answer) => answer === 'no') ?? answers.find((answer) => answer === 'maybe') ?? 'yes';
}

/** Whether the ignore rules of a Kustomization or a HelmRelease leave this field of the object alone. */
export function isIgnored(rules: Json[], live: JsonObject, pointer: string): Answer {
  const answers = rules.flatMap((rule) =>
    listAt(rule, 'paths').flatMap((path): Answer[] => {
      const targeted = targets(rule, live);
      if (typeof path !== 'string' || targeted === 'no') return [];
      if (pointerWithin(pointer, path)) return [targeted];
      return pointerWithin(path, pointer) ? ['maybe'] : [];
    }),
  );
  return answers.includes('yes') ? 'yes' : (answers[0] ?? 'no');
}
