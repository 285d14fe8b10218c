import { type Entry, ownerId } from './entries.ts';
import { covers, difference, type FieldSet, filter, isEmpty, setOf, union } from './field-set.ts';
import type { FieldPath } from './path.ts';

const claimsSomething = (entry: Entry): boolean => !isEmpty(entry.fields);

/** The entries cut down to what they hold at and below these paths. */
export function claimsOn(entries: Entry[], paths: FieldPath[]): Entry[] {
  const scope = setOf(paths);
  return entries
    .map((entry) => ({ ...entry, fields: filter(entry.fields, (path) => covers(scope, path)) }))
    .filter(claimsSomething);
}

export function allClaims(entries: Entry[]): FieldSet {
  return union(...entries.map((entry) => entry.fields));
}

/** The API server keeps one entry for an applier, and one per API version for an updater. */
export function isSameEntry(a: Entry, b: Entry): boolean {
  return ownerId(a) === ownerId(b) && (a.operation === 'Apply' || a.apiVersion === b.apiVersion);
}

/** Adds each claim to the entry of its owner, which is created if there is none. */
export function grant(entries: Entry[], claims: Entry[]): Entry[] {
  return claims.filter(claimsSomething).reduce((granted, claim) => {
    const index = granted.findIndex((entry) => isSameEntry(entry, claim));
    const entry = granted[index];
    return entry
      ? granted.with(index, { ...entry, fields: union(entry.fields, claim.fields) })
      : [...granted, claim];
  }, entries);
}

/** Takes fields from the chosen entries. One that is left with nothing goes. */
export function revoke(entries: Entry[], from: (entry: Entry) => boolean, fields: FieldSet): Entry[] {
  return entries
    .map((entry) => (from(entry) ? { ...entry, fields: difference(entry.fields, fields) } : entry))
    .filter((entry) => !from(entry) || claimsSomething(entry));
}
