import type { KindRef, ObjectRef } from '#core/api/common.ts';
import type { Counterpart } from '#core/api/compare.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';
import { groupOf } from '#core/object/identity.ts';
import { runsPods } from '#core/object/workload-kinds.ts';

// Views live at /c/{context}/{namespace}/{Kind.version.group}/{name}/{tab}.

/** Stands for all namespaces, or for none. No namespace can have this name. */
const NO_NAMESPACE = '-';

/** Browsers and routers rewrite "..", "%2F" and "%25" in a path, so those are escaped with "~" instead. */
function toSegment(text: string): string {
  return encodeURIComponent(
    text.replaceAll(/[~%/]|^\./g, (character) => `~${character.charCodeAt(0).toString(16)}`),
  );
}

/** The text of a route parameter. */
export function fromSegment(parameter: string): string {
  return parameter.replaceAll(/~([\da-f]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

export function namespaceFromSegment(parameter: string | undefined): string | undefined {
  return parameter === undefined || parameter === NO_NAMESPACE ? undefined : fromSegment(parameter);
}

/** "Deployment.v1.apps", as kubectl takes it. */
export function typeName({ apiVersion, kind }: KindRef): string {
  return [kind, apiVersion.split('/').at(-1), groupOf(apiVersion)].filter(Boolean).join('.');
}

export function kindFromTypeName(type: string): KindRef {
  const [kind = '', version = '', ...group] = type.split('.');
  return { kind, apiVersion: group.length > 0 ? `${group.join('.')}/${version}` : version };
}

export function homeUrl(context: string, namespace?: string): string {
  return `/c/${toSegment(context)}/${toSegment(namespace || NO_NAMESPACE)}`;
}

/** The path of each page in web/app/pages.tsx. The Overview has none. */
export type PageName =
  | ''
  | 'timeline'
  | 'paused'
  | 'manual-changes'
  | 'events'
  | 'handover'
  | 'applications'
  | 'apply'
  | 'bundles'
  | 'repositories'
  | 'kinds';

export function pageUrl(context: string, page: PageName, namespace?: string): string {
  return `${homeUrl(context, namespace)}${page && `/${page}`}`;
}

export const freezeUrl = (context: string, namespace: string): string =>
  `${pageUrl(context, 'paused', namespace)}?freeze`;

export function applicationUrl(context: string, ref: ObjectRef): string {
  return `${pageUrl(context, 'applications', ref.namespace)}/${toSegment(typeName(ref))}/${toSegment(ref.name)}`;
}

export function listUrl(context: string, kind: KindRef, namespace?: string): string {
  return `${homeUrl(context, namespace)}/${toSegment(typeName(kind))}`;
}

export function createUrl(context: string, kind: KindRef, namespace?: string, name?: string): string {
  const search = name ? `?name=${encodeURIComponent(name)}` : '';
  return `${homeUrl(context, namespace)}/create/${toSegment(typeName(kind))}${search}`;
}

export function objectUrl(context: string, ref: ObjectRef, tab?: string): string {
  return `${listUrl(context, ref, ref.namespace)}/${toSegment(ref.name)}${tab ? `/${tab}` : ''}`;
}

export const timelineUrl = (context: string, ref: ObjectRef): string => objectUrl(context, ref, 'timeline');

/** Where a click on an object leads: its Summary if it has one, and otherwise its manifest. */
export function openUrl(context: string, ref: ObjectRef): string {
  return objectUrl(context, ref, runsPods(ref) ? 'summary' : undefined);
}

/** The Manifest tab, at the line of a field. */
export function fieldUrl(context: string, ref: ObjectRef, path: FieldPath): string {
  return `${objectUrl(context, ref)}?field=${encodeURIComponent(describePath(path))}`;
}

export function fieldFromSearch(search: string): string | undefined {
  return new URLSearchParams(search).get('field') ?? undefined;
}

export function compareUrl(context: string, ref: ObjectRef, counterpart?: Counterpart): string {
  const search = new URLSearchParams(Object.entries(counterpart ?? {}).filter(([, value]) => value));
  return `${objectUrl(context, ref, 'compare')}${search.size > 0 ? `?${search}` : ''}`;
}

export function counterpartIn(search: URLSearchParams): Counterpart | undefined {
  const kind = search.get('with');
  if (kind !== 'source' && kind !== 'past' && kind !== 'namesake') return undefined;
  const [entry, otherContext, otherNamespace] = ['entry', 'otherContext', 'otherNamespace'].map(
    (key) => search.get(key) || undefined,
  );
  return { with: kind, entry, otherContext, otherNamespace };
}

/** The same view in another namespace. */
export function withNamespace(path: string, namespace?: string): string {
  return path
    .split('/')
    .with(3, toSegment(namespace || NO_NAMESPACE))
    .join('/');
}
