import type { Owner } from '#core/api/common.ts';
import { allClaims, grant, revoke } from '#core/fields/claims.ts';
import type { Entry } from '#core/fields/entries.ts';
import { filter } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { childrenOf } from '#core/fields/shape.ts';
import { equal } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import type { Comparison } from './drift.ts';

/**
 * The entries once the reconciler has our claims on all that its source sets to the live value. Released instead, a
 * field would outlive its line in Git, since a reconciler that skips an apply which changes nothing never claims it.
 */
export function handedBack(
  entries: Entry[],
  { live, source, outcome, shape }: Comparison,
  heir: Owner,
): Entry[] {
  const { apiVersion } = refOf(live);
  const isOurs = (entry: Entry): boolean => entry.manager === EDIT_MANAGER && entry.apiVersion === apiVersion;
  function isInSource(path: FieldPath): boolean {
    const [is, set, applied] = [live, source, outcome].map((object) => locate(object, shape, path));
    if (!is || (set?.value ?? null) === null) return false;
    // A claim on an item or a map as such says nothing of the values in it.
    return childrenOf(is.value, is.shape) !== undefined || equal(is.value, applied?.value);
  }
  const fields = filter(allClaims(entries.filter(isOurs)), isInSource);
  const time = entries.find(isOurs)?.time;
  return grant(revoke(entries, isOurs, fields), [{ ...heir, time, apiVersion, fields }]);
}
