import type { Resource } from '#core/api/discovery.ts';
import { groupOf } from './identity.ts';

/** Every name by which kubectl knows the kind. */
export function namesOfKind({ apiVersion, kind, plural, shortNames }: Resource): string[] {
  const group = groupOf(apiVersion);
  return [kind, plural, ...shortNames, ...(group ? [`${plural}.${group}`, `${kind}.${group}`] : [])];
}
