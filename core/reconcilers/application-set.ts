import { fromPointer, pointerWithin } from '#core/json/pointer.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { groupOf, refOf } from '#core/object/identity.ts';
import type { Parent } from './chain.ts';

export const isApplicationSet = ({ ref }: Parent): boolean =>
  ref.kind === 'ApplicationSet' && groupOf(ref.apiVersion) === 'argoproj.io';

/** Of jq, only a plain path such as .spec.syncPolicy is understood. */
const pointerOfJq = (expression: string): string[] =>
  /^(\.\w+)+$/.test(expression) ? [expression.replaceAll('.', '/')] : [];

/** Whether an ApplicationSet leaves this field of its Application alone. It overwrites all others. */
export function isSpared({ object: set }: Parent, application: JsonObject, field: string): boolean {
  const [root, map = '', key = ''] = fromPointer(field);
  if (root === 'metadata' && listAt(set, 'spec', 'preservedFields', map).includes(key)) return true;
  const { name } = refOf(application);
  return listAt(set, 'spec', 'ignoreApplicationDifferences')
    .filter((rule) => (stringAt(rule, 'name') || name) === name)
    .flatMap((rule) =>
      listAt(rule, 'jsonPointers').concat(
        listAt(rule, 'jqPathExpressions').flatMap((each) =>
          typeof each === 'string' ? pointerOfJq(each) : [],
        ),
      ),
    )
    .some((ignored) => typeof ignored === 'string' && pointerWithin(field, ignored));
}
