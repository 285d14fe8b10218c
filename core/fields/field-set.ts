import { isObject, type Json, type JsonObject } from '#core/json/value.ts';
import { canonicalSegment, type FieldPath, type Segment } from './path.ts';

/** A set of paths, as a tree. A node may be only a way to members below it. No branch is empty. */
export interface FieldSet {
  readonly member: boolean;
  readonly children: ReadonlyMap<Segment, FieldSet>;
}

interface GrowingSet {
  member: boolean;
  children: Map<Segment, GrowingSet>;
}

const NO_FIELDS: FieldSet = { member: false, children: new Map() };
const LEAF: FieldSet = { ...NO_FIELDS, member: true };

export const isEmpty = (set: FieldSet): boolean => !set.member && set.children.size === 0;

export function setOf(paths: Iterable<FieldPath>): FieldSet {
  const root: GrowingSet = { member: false, children: new Map() };
  for (const path of paths) {
    let node = root;
    for (const segment of path) {
      const child = node.children.get(segment) ?? { member: false, children: new Map() };
      node.children.set(segment, child);
      node = child;
    }
    node.member = true;
  }
  return root;
}

export function pathsOf(set: FieldSet, prefix: FieldPath = []): FieldPath[] {
  const below = [...set.children].flatMap(([segment, child]) => pathsOf(child, [...prefix, segment]));
  return set.member ? [prefix, ...below] : below;
}

/** What the set holds at and below `path`, relative to it. */
export function subset(set: FieldSet, path: FieldPath): FieldSet {
  return path.reduce((node, segment) => node.children.get(segment) ?? NO_FIELDS, set);
}

export const has = (set: FieldSet, path: FieldPath): boolean => subset(set, path).member;

/** Whether the set has `path` or anything below it. */
export const touches = (set: FieldSet, path: FieldPath): boolean => !isEmpty(subset(set, path));

/** Whether the set has `path` or one of its ancestors. */
export function covers(set: FieldSet, path: FieldPath): boolean {
  const [segment, ...rest] = path;
  const child = segment === undefined ? undefined : set.children.get(segment);
  return set.member || (child !== undefined && covers(child, rest));
}

export function filter(set: FieldSet, keep: (path: FieldPath) => boolean): FieldSet {
  return setOf(pathsOf(set).filter(keep));
}

function unionOfTwo(a: FieldSet, b: FieldSet): FieldSet {
  if (isEmpty(a)) return b;
  const children = new Map(a.children);
  for (const [segment, child] of b.children)
    children.set(segment, unionOfTwo(children.get(segment) ?? NO_FIELDS, child));
  return { member: a.member || b.member, children };
}

export const union = (...sets: FieldSet[]): FieldSet => sets.reduce(unionOfTwo, NO_FIELDS);

export function difference(a: FieldSet, b: FieldSet): FieldSet {
  if (isEmpty(b)) return a;
  const children = new Map<Segment, FieldSet>();
  for (const [segment, child] of a.children) {
    const rest = difference(child, b.children.get(segment) ?? NO_FIELDS);
    if (!isEmpty(rest)) children.set(segment, rest);
  }
  return { member: a.member && !b.member, children };
}

export const intersection = (a: FieldSet, b: FieldSet): FieldSet => filter(a, (path) => has(b, path));

export function fromFieldsV1(fields: Json | undefined): FieldSet {
  const read = (node: Json | undefined): FieldSet => {
    const entries = Object.entries(isObject(node) ? node : {});
    if (entries.length === 0) return LEAF;
    const below = entries.filter(([key]) => key !== '.');
    return {
      member: below.length < entries.length,
      children: new Map(below.map(([key, child]) => [canonicalSegment(key), read(child)])),
    };
  };
  return { member: false, children: read(fields).children };
}

export function toFieldsV1(set: FieldSet): JsonObject {
  const below = Object.fromEntries([...set.children].map(([segment, child]) => [segment, toFieldsV1(child)]));
  return set.member && set.children.size > 0 ? { '.': {}, ...below } : below;
}

/** The members that have nothing below them. */
export const leavesOf = (set: FieldSet): FieldPath[] =>
  pathsOf(set).filter((path) => subset(set, path).children.size === 0);
