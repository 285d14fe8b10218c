import { useLocation, useNavigate } from 'react-router';
import type { Failure } from '#core/api/failure.ts';
import { homeUrl, listUrl, pageUrl, withNamespace } from '#web/api/links.ts';
import { useLiveList } from '#web/api/live-list.ts';
import { useContextInfo, useSession } from '#web/api/session.ts';
import type { Choice } from '#web/ui/command-list.tsx';
import type { Place } from '#web/app/place.ts';

/** Another context opens on the same kind, in that context's own namespace. */
export function useContextChoices({ context, kind }: Place): Choice[] {
  const navigate = useNavigate();
  return (useSession().data?.contexts ?? []).map(({ name, namespace }) => ({
    id: `context:${encodeURIComponent(name)}`,
    label: name,
    current: name === context,
    choose: () => {
      if (name !== context) void navigate(kind ? listUrl(name, kind, namespace) : homeUrl(name, namespace));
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
  const navigate = useNavigate();
  const { pathname, search } = useLocation();
  const own = useContextInfo(context).namespace;
  const { rows, state, error } = useLiveList({ context, apiVersion: 'v1', kind: 'Namespace' });

  function urlIn(namespace?: string): string {
    if (application) return pageUrl(context, 'applications', namespace);
    return object ? listUrl(context, object, namespace) : withNamespace(pathname, namespace) + search;
  }
  const choiceOf = (namespace?: string): Choice => ({
    id: `namespace:${namespace ?? ''}`,
    label: namespace ?? 'All namespaces',
    current: namespace === current,
    choose: () => void navigate(urlIn(namespace)),
  });
  const names = rows.length > 0 ? rows.map(({ name }) => name) : [...new Set([own, current ?? own])];
  return {
    choices: [undefined, ...names.toSorted()].map(choiceOf),
    choiceOf,
    error: state === 'failed' ? error : undefined,
  };
}
