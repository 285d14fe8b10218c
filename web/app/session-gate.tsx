import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Outlet } from 'react-router';
import { useSession } from '#web/api/session.ts';
import { token } from '#web/api/token.ts';
import { isFailure } from '#core/api/failure.ts';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { PageTitle } from './page-title.tsx';
import { TokenForm } from './token-form.tsx';
import { useLastError } from './use-last-error.ts';

/** Once a session has loaded the app stays mounted whatever fails later, so that no draft is lost. */
export function SessionGate(): ReactNode {
  const session = useSession();
  const { data, refetch } = session;
  const error = useLastError(session);
  if (data) return <Outlet />;
  if (!error) return <LoadingState />;
  if (!isFailure(error, 'unauthorized')) return <FailureState error={error} onRetry={refetch} />;
  return (
    <main style={{ height: '100%' }}>
      <PageTitle parts={['Sign in']} />
      <EmptyState
        icon={KeyRound}
        title={token() ? 'This token is not valid' : 'Kadastre needs its token'}
        action={<TokenForm />}
      >
        Kadastre prints a link with a new token each time it starts. Open that link from the terminal, or
        paste it here.
      </EmptyState>
    </main>
  );
}
