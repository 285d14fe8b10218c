import { useLocation, useParams } from 'react-router';
import type { Failure } from '#core/api/failure.ts';
import { homeUrl, listUrl, objectUrl, pageUrl, withNamespace } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { useContextInfo, useSession } from '#web/api/session.ts';
import type { Choice } from '#web/ui/command-list.tsx';
import { useGoToFirst } from '#web/app/first-found.ts';
import type { Place } from '#web/app/place.ts';

/** Another context opens on the object's namesake, or else on the same kind in that context's own namespace. */
export function useContextChoices({ context, kind, object }: Place): Choice[] {
  const goToFirst = useGoToFirst();
  const { tab } = useParams();

  function urlsIn(other: string, own: string): string[] {
    if (!kind) return [homeUrl(other, own)];
    const namesakes = object ? [object, { ...object, namespace: object.namespace && own }] : [];
    return [...new Set(namesakes.map((ref) => objectUrl(other, ref, tab))), listUrl(other, kind, own)];
  }
  return (useSession().data?.contexts ?? []).map(({ name, namespace }) => ({
    id: `context:${encodeURIComponent(name)}`,
    label: name,
    current: name === context,
    choose: () => {
      if (name !== context) goToFirst(urlsIn(name, namespace));
    },
  }));
}

interface NamespaceChoices {
  choices: Choice[];
  choiceOf: (namespace: string) => Choice;
  /** Why the cluster's namespaces are not among the choices. */
  error?: Failure;
}

export function useNamespaceChoices({
  context,
  namespace: current,
  object,
  application,
}: Place): NamespaceChoices {
  const goToFirst = useGoToFirst();
  const { tab } = useParams();
  const { pathname, search } = useLocation();
  const own = useContextInfo(context).namespace;
  const { rows, state, error } = useLiveList({ context, apiVersion: 'v1', kind: 'Namespace' });

  function urlsIn(namespace?: string): string[] {
    if (application) return [pageUrl(context, 'applications', namespace)];
    if (!object) return [withNamespace(pathname, namespace) + search];
    const list = listUrl(context, object, namespace);
    return object.namespace && namespace ? [objectUrl(context, { ...object, namespace }, tab), list] : [list];
  }
  const choiceOf = (namespace?: string): Choice => ({
    id: `namespace:${namespace ?? ''}`,
    label: namespace ?? 'All namespaces',
    current: namespace === current,
    choose: () => goToFirst(urlsIn(namespace)),
  });
  const names = rows.length > 0 ? rows.map(({ name }) => name) : [...new Set([own, current ?? own])];
  return {
    choices: [undefined, ...names.toSorted()].map(choiceOf),
    choiceOf,
    error: state === 'failed' ? error : undefined,
  };
}
