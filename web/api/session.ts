import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Failure } from '#core/api/failure.ts';
import type { ContextInfo, Session } from '#core/api/session.ts';
import { apiUrl, FOR_TEAM } from './base.ts';
import { request } from './call.ts';
import { noteUser, pageUser } from './page-user.ts';
import { keepToken, tokenIn } from './token.ts';

export function useSession(): UseQueryResult<Session> {
  return useQuery({
    queryKey: ['session'],
    queryFn: async ({ signal }) => {
      const session = await request<Session>(apiUrl('/contexts'), { signal });
      noteUser(session.user);
      return session;
    },
    staleTime: 60_000,
    // A kubeconfig may change at any time. For a team only the token can, and each check reaches the cluster.
    refetchInterval: ({ state }) => !!state.data && (FOR_TEAM && !state.error ? 30_000 : 2000),
    refetchOnWindowFocus: 'always',
  });
}

/** Keeps a token only once it is known to work, and for the user whose work this page holds. */
export async function signIn(pasted: string): Promise<void> {
  const token = tokenIn(pasted);
  if (!token) throw new Failure('unauthorized', 'That is not a token: it has characters that none has.');
  const { user } = await request<Session>(apiUrl('/contexts'), { token });
  if (user !== (pageUser() ?? user)) {
    throw new Failure('forbidden', `That token is for ${user}. To change user, sign out first.`);
  }
  keepToken(token);
}

/** Nothing can be written to a context that has left the kubeconfig. */
export function useContextInfo(context: string): ContextInfo {
  const found = useSession().data?.contexts.find(({ name }) => name === context);
  return found ?? { name: context, namespace: 'default', readOnly: true, protected: false, sandbox: false };
}
