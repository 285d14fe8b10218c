import { fromPointer, pointerWithin } from '#core/json/pointer.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Controller } from '#core/reconcilers/owner-reference.ts';
import type { Parent } from '#core/reconcilers/parent.ts';

/** Of jq, only a plain path such as .spec.syncPolicy is understood. */
const pointerOfJq = (expression: string): string[] =>
  /^(\.\w+)+$/.test(expression) ? [expression.replaceAll('.', '/')] : [];

/** Whether an ApplicationSet leaves this field of its Application alone. It overwrites all others. */
function isSpared({ object: set }: Parent, application: JsonObject, field: string): boolean {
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

/** An ApplicationSet can be told to leave parts of its Applications alone, or not to update them. */
const overwritesAll = (set: JsonObject): boolean =>
  listAt(set, 'spec', 'ignoreApplicationDifferences').length === 0 &&
  !['create-only', 'create-delete'].includes(stringAt(set, 'spec', 'syncPolicy', 'applicationsSync') ?? '');

export const applicationSet: Controller = {
  groupKind: 'argoproj.io/ApplicationSet',
  child: 'Application',
  resets: (pointer, set) => (pointerWithin(pointer, '/spec') && overwritesAll(set)) || undefined,
  replaces: () => true,
  overwritesUnless(set, application, pointer) {
    if (isSpared(set, application, pointer)) return undefined;
    return pointer.startsWith('/metadata/') ? 'preservedFields' : 'ignoreApplicationDifferences';
  },
};
