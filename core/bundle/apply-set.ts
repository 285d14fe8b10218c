import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { fromUint8Array } from 'js-base64';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { has } from '#core/fields/field-set.ts';
import { fieldsPath } from '#core/fields/path.ts';
import { type JsonObject, stringAt } from '#core/json/value.ts';
import { BUNDLE_MANAGER } from '#core/fields/manager-names.ts';
import { annotationOf, describeRef, groupOf, labelOf, refOf } from '#core/object/identity.ts';
import { ownerUids } from '#core/object/owner-references.ts';
import { namespacesOf } from './target.ts';

// A named bundle is an ApplySet, as KEP-3659 defines it. This is stored in clusters.
export const ID_LABEL = 'applyset.kubernetes.io/id';
export const PART_OF = 'applyset.kubernetes.io/part-of';
const TOOLING = 'applyset.kubernetes.io/tooling';
const KINDS = 'applyset.kubernetes.io/contains-group-kinds';
const NAMESPACES = 'applyset.kubernetes.io/additional-namespaces';
const DELETING = 'kadastre/deleting';
const PREFIX = `${BUNDLE_MANAGER}-`;
const NAME = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;
export const RECORD = { apiVersion: 'v1', kind: 'ConfigMap' };

/** Where to look for a bundle's members, and who applied them. */
export interface MemberScope {
  /** As "Deployment.apps". */
  kinds: string[];
  namespaces: string[];
  /** A record may have none. */
  managers: string[];
}

export function parentRef(name: string, namespace: string): ObjectRef {
  if (!NAME.test(name)) {
    throw new Failure(
      'invalid',
      'A bundle’s name is up to 63 lower-case letters, digits and dashes, with no dash at either end.',
    );
  }
  return { ...RECORD, namespace, name: PREFIX + name };
}

export function applySetId({ name, namespace, kind, apiVersion }: ObjectRef): string {
  const digest = sha256(utf8ToBytes([name, namespace, kind, groupOf(apiVersion)].join('.')));
  return `applyset-${fromUint8Array(digest, true)}-v1`;
}

export const qualifiedKind = ({ apiVersion, kind }: Pick<ObjectRef, 'apiVersion' | 'kind'>): string =>
  [kind, groupOf(apiVersion)].filter(Boolean).join('.');

/** The bundle that this ConfigMap records, if it is ours. */
export function bundleNameOf(parent: JsonObject): string | undefined {
  const ref = refOf(parent);
  const isOurs =
    annotationOf(parent, TOOLING)?.startsWith('kadastre/') && labelOf(parent, ID_LABEL) === applySetId(ref);
  const name = ref.name.slice(PREFIX.length);
  return isOurs && ref.name.startsWith(PREFIX) && NAME.test(name) ? name : undefined;
}

export function recordedScope(parent: JsonObject | undefined): MemberScope {
  if (parent && !bundleNameOf(parent)) {
    throw new Failure(
      'invalid',
      `${describeRef(refOf(parent))} exists, and is not the record of a Kadastre bundle. Choose another name.`,
    );
  }
  const listed = (key: string): string[] =>
    (parent && annotationOf(parent, key))?.split(',').filter(Boolean) ?? [];
  const managers = stringAt(parent, 'data', 'managers')?.split('\n').filter(Boolean) ?? [];
  return { kinds: listed(KINDS), namespaces: listed(NAMESPACES), managers };
}

const distinct = (names: string[]): string[] => [...new Set(names)].toSorted();

export const namespacesTouched = (parent: JsonObject): string[] =>
  distinct([...namespacesOf([refOf(parent)]), ...recordedScope(parent).namespaces]);

export const isBeingDeleted = (parent: JsonObject): boolean => annotationOf(parent, DELETING) === 'true';

export function scopeOf(refs: ObjectRef[], also: Partial<MemberScope>): MemberScope {
  const { kinds = [], namespaces = [], managers = [] } = also;
  return {
    kinds: distinct([...kinds, ...refs.map(qualifiedKind)]),
    namespaces: distinct([...namespaces, ...namespacesOf(refs)]),
    managers: distinct(managers),
  };
}

export function parentManifest(
  parent: ObjectRef,
  { kinds, namespaces, managers }: MemberScope,
  deleting = false,
): JsonObject {
  const { apiVersion, kind, name, namespace = '' } = parent;
  const annotations = {
    [TOOLING]: 'kadastre/v1',
    [KINDS]: kinds.join(),
    [NAMESPACES]: namespaces.filter((each) => each !== namespace).join(),
    ...(deleting && { [DELETING]: 'true' }),
  };
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels: { [ID_LABEL]: applySetId(parent) }, annotations },
    data: { managers: managers.join('\n') },
  };
}

/** The managers that applied the object's `part-of` label. */
export function labellers(object: JsonObject): string[] {
  const label = fieldsPath('metadata', 'labels', PART_OF);
  return entriesOf(object)
    .filter(({ operation, fields }) => operation === 'Apply' && has(fields, label))
    .map(({ manager }) => manager);
}

/** A bundle's managers: those that its record names, or else those that applied its members. */
export const managersOf = ({ managers }: MemberScope, members: JsonObject[]): string[] =>
  managers.length > 0 ? managers : members.flatMap(labellers);

/** Those managers of an object that are called after a bundle, each with that bundle's name. */
export function namedManagers(object: JsonObject): { manager: string; name: string }[] {
  return entriesOf(object)
    .filter(({ manager, operation }) => operation === 'Apply' && manager.startsWith(PREFIX))
    .map(({ manager }) => ({ manager, name: manager.slice(PREFIX.length) }))
    .filter(({ name }) => NAME.test(name));
}

/**
 * Controllers copy labels, as from a Service to its Endpoints. So a member is an object whose label this bundle's manager applied.
 * Where the record names no manager and the default one applied nothing, any counts that applied an object with no owner.
 */
export function membersAmong(labelled: JsonObject[], parent: ObjectRef, managers: string[]): JsonObject[] {
  const appliedBy = (names: string[]): JsonObject[] =>
    labelled.filter((object) => labellers(object).some((manager) => names.includes(manager)));
  // The record has the name of the default manager.
  const members = appliedBy([parent.name, ...managers]);
  if (managers.length > 0 || members.length > 0) return members;
  return appliedBy(labelled.filter((object) => ownerUids(object).length === 0).flatMap(labellers));
}
