import type { ObjectRef } from '#core/api/common.ts';
import type { Relation, Use } from '#core/api/related.ts';
import { type Json, listAt, member } from '#core/json/value.ts';
import { groupOf } from '#core/object/identity.ts';

/** One place where an object names another. */
export interface Reference {
  /** Where only a group is named, the version is a guess. Compare with `refId`. */
  to: ObjectRef;
  /** What the named object is to the one that names it. */
  relation: Relation;
  use?: Use;
  /** The port, by number or name, that the named Service must have. */
  port?: number | string;
  /** Nothing fails for the lack of it. */
  optional?: boolean;
  /** Another object of the same name is not the one meant. */
  uid?: string;
}

/** The same for one object at any version of its API. */
export const refId = ({ apiVersion, kind, namespace = '', name }: ObjectRef): string =>
  [groupOf(apiVersion), kind, namespace, name].join('/');

/** The values at a dotted path, in which `[]` stands for every item of a list: `rules[].backendRefs[]`. */
export function valuesAt(root: Json | undefined, path: string): Json[] {
  return path
    .split('.')
    .reduce<Json[]>(
      (values, step) =>
        values.flatMap((value) =>
          step.endsWith('[]') ? listAt(value, step.slice(0, -2)) : [member(value, step) ?? null],
        ),
      [root ?? null],
    )
    .filter((value) => value !== null);
}

export const namesAt = (root: Json | undefined, path: string): string[] =>
  valuesAt(root, path).filter((value) => typeof value === 'string');

/** A use of a core object in the user's own namespace, which `referencesOf` fills in. */
export const used = (kind: string, name: string, use: Use, optional = false): Reference => ({
  to: { apiVersion: 'v1', kind, name },
  relation: 'used',
  use,
  optional,
});
