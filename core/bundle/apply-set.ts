import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { fromUint8Array } from 'js-base64';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { has } from '#core/fields/field-set.ts';
import { fieldsPath } from '#core/fields/path.ts';
import type { JsonObject } from '#core/json/value.ts';
import { BUNDLE_MANAGER } from '#core/fields/manager-names.ts';
import { annotationOf, describeRef, groupOf, labelOf, refOf } from '#core/object/identity.ts';

// A named bundle is an ApplySet, as KEP-3659 defines it. This is stored in clusters.
export const ID_LABEL = 'applyset.kubernetes.io/id';
export const PART_OF = 'applyset.kubernetes.io/part-of';
const TOOLING = 'applyset.kubernetes.io/tooling';
const KINDS = 'applyset.kubernetes.io/contains-group-kinds';
const NAMESPACES = 'applyset.kubernetes.io/additional-namespaces';
const PREFIX = `${BUNDLE_MANAGER}-`;

/** The kinds and namespaces in which to look for a bundle's members. */
export interface MemberScope {
  /** As "Deployment.apps". */
  kinds: string[];
  namespaces: string[];
}

export function parentRef(name: string, namespace: string): ObjectRef {
  if (!/^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/.test(name)) {
    throw new Failure(
      'invalid',
      'A bundle’s name is up to 63 lower-case letters, digits and dashes, with no dash at either end.',
    );
  }
  return { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: PREFIX + name };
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
  return isOurs && ref.name.startsWith(PREFIX) ? ref.name.slice(PREFIX.length) : undefined;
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
  return { kinds: listed(KINDS), namespaces: listed(NAMESPACES) };
}

export function scopeOf(refs: ObjectRef[], also: MemberScope = { kinds: [], namespaces: [] }): MemberScope {
  const distinct = (names: string[]): string[] => [...new Set(names)].toSorted();
  return {
    kinds: distinct([...also.kinds, ...refs.map(qualifiedKind)]),
    namespaces: distinct([...also.namespaces, ...refs.flatMap(({ namespace }) => namespace ?? [])]),
  };
}

export function parentManifest(parent: ObjectRef, { kinds, namespaces }: MemberScope): JsonObject {
  const { apiVersion, kind, name, namespace = '' } = parent;
  const annotations = {
    [TOOLING]: 'kadastre/v1',
    [KINDS]: kinds.join(),
    [NAMESPACES]: namespaces.filter((each) => each !== namespace).join(),
  };
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels: { [ID_LABEL]: applySetId(parent) }, annotations },
  };
}

/** Controllers copy labels, as from a Service to its Endpoints. So an object is a member only if an apply set its label. */
export function wasApplied(object: JsonObject): boolean {
  const label = fieldsPath('metadata', 'labels', PART_OF);
  return entriesOf(object).some(({ operation, fields }) => operation === 'Apply' && has(fields, label));
}
