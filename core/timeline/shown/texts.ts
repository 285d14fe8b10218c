import type { ObjectView } from '#core/api/object.ts';
import type { Shape } from '#core/api/schema.ts';
import type { FieldChange } from '#core/api/timeline.ts';
import type { Draft } from '#core/draft/draft.ts';
import { reverseOf } from '#core/draft/rewrite-draft.ts';
import type { StoredEdit } from '#core/draft/stored.ts';
import { diff } from '#core/edit/diff.ts';
import { stringifyJson } from '#core/json/text.ts';
import { HIDDEN } from '#core/secrets/mask.ts';
import { changesFrom } from '#core/timeline/remembered/changes.ts';
import { readYaml } from '#core/yaml/read.ts';
import { rewriteYaml } from '#core/yaml/rewrite.ts';
import { withSide } from './sides.ts';

/** What a stored edit changed, but for the values that it never saw. */
export function changesOfEdit({ earlier, written }: StoredEdit['undo'], shape: Shape): FieldChange[] {
  const differences = diff(readYaml(earlier.yaml), readYaml(written), shape);
  const isHidden = ({ before, after }: Pick<FieldChange, 'before' | 'after'>): boolean =>
    stringifyJson([before, after]).includes(JSON.stringify(HIDDEN));
  return changesFrom(differences.filter((difference) => !isHidden(difference)));
}

/** The draft that takes past changes back. Where a field has changed again since, its review asks which value stands. */
export function revertOf(changes: FieldChange[], live: ObjectView): Pick<Draft, 'base' | 'text'> {
  const object = readYaml(live.yaml);
  const textWith = (side: 'before' | 'after'): string =>
    rewriteYaml(live.yaml, withSide(object, live.shape, changes, side));
  return reverseOf({ written: textWith('after'), earlier: { yaml: textWith('before'), owners: [] } }, live);
}
