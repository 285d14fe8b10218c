import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ObjectRef } from '#core/api/common.ts';
import type { Found } from '#core/api/find.ts';
import { countOf, listOf } from '#core/words.ts';
import { call } from '#web/api/call.ts';

/** Text that could be part of a name. One letter would match nearly everything. */
const NAME = /^[\w.:-]{2,253}$/;
const MOST_NAMED = 3;

function describeReach({ searched, pending, unread }: Found): string {
  const reasons = [...new Set(unread.map(({ message }) => message))];
  const kindsWith = (reason: string): string[] =>
    unread.filter(({ message }) => message === reason).map(({ what }) => what);
  const named = (kinds: string[]): string =>
    kinds.length > MOST_NAMED ? countOf(kinds.length, 'kind') : listOf(kinds);
  return [
    searched.length > 0 && `Searched ${countOf(searched.length, 'common kind')} in all namespaces.`,
    pending.length > 0 && `Still listing ${named(pending)}…`,
    ...reasons.map((reason) => `${named(kindsWith(reason))}: ${reason}`),
  ]
    .filter(Boolean)
    .join(' ');
}

interface Finding {
  /** While the next answer is on its way, those of the last text. */
  objects: ObjectRef[];
  searching: boolean;
  /** What was searched and what was not, once there is a search. */
  reach?: string;
}

/** The objects of any common kind and any namespace that have the text in their name. */
export function useFound(context: string, namespace: string | undefined, text: string): Finding {
  const name = text.trim();
  const enabled = NAME.test(name);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['find', context, namespace, name],
    queryFn: ({ signal }) => call(context, 'GET /find', { query: { name, namespace }, signal }),
    enabled,
    gcTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.pending.length ? 200 : false),
  });
  if (!enabled) return { objects: [], searching: false };
  if (error) return { objects: [], searching: false, reach: `Objects were not searched. ${error.message}` };
  return {
    objects: data?.objects ?? [],
    searching: !data || isPlaceholderData || data.pending.length > 0,
    reach: data && describeReach(data),
  };
}
