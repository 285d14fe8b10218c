import { KeyRound, LogOut } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Outlet } from 'react-router';
import { isFailure } from '#core/api/failure.ts';
import { BASE_PATH, FOR_TEAM } from '#web/api/base.ts';
import { useUserHasLeft } from '#web/api/page-user.ts';
import { useSession } from '#web/api/session.ts';
import { token } from '#web/api/token.ts';
import { Button } from '#web/ui/button.tsx';
import { EmptyState, FailureState, LoadingState } from '#web/ui/state.tsx';
import { PageTitle } from '#web/app/page-title.tsx';
import { TokenForm } from './token-form.tsx';
import { useLastError } from '#web/api/use-last-error.ts';

const startAgain = (): void => location.replace(BASE_PATH);

/** Stays on screen only if the browser asks about unsaved text, and the answer is to stay. */
function SignedOut(): ReactNode {
  useEffect(startAgain, []);
  return (
    <EmptyState icon={LogOut} title="Signed out" action={<Button onClick={startAgain}>Continue</Button>} />
  );
}

function SignIn(): ReactNode {
  if (FOR_TEAM) {
    return (
      <EmptyState
        icon={KeyRound}
        title={token() ? 'Your token has expired' : 'Sign in to Kadastre'}
        action={<TokenForm />}
      >
        Paste your own Kubernetes token. You can then do what the cluster allows you, under your own name.
        This browser keeps the token until you sign out.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={KeyRound}
      title={token() ? 'This token is not valid' : 'Kadastre needs its token'}
      action={<TokenForm />}
    >
      Kadastre prints a link with a new token each time it starts. Open that link from the terminal, or paste
      it here.
    </EmptyState>
  );
}

/** Once a session has loaded the app stays mounted whatever fails later, so that no draft is lost. */
export function SessionGate(): ReactNode {
  const session = useSession();
  const { data, refetch } = session;
  const error = useLastError(session);
  if (useUserHasLeft()) return <SignedOut />;
  if (data) return <Outlet />;
  if (!error) return <LoadingState />;
  if (!isFailure(error, 'unauthorized')) return <FailureState error={error} onRetry={refetch} />;
  return (
    <main style={{ height: '100%' }}>
      <PageTitle parts={['Sign in']} />
      <SignIn />
    </main>
  );
}
