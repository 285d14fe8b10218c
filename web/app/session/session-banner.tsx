import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef } from 'react';
import { isFailure } from '#core/api/failure.ts';
import { BASE_PATH, FOR_TEAM } from '#web/api/base.ts';
import { onRefusal } from '#web/api/call.ts';
import { useSession } from '#web/api/session.ts';
import { isDown, reconnect, setSignedOut, useConnection } from '#web/api/socket.ts';
import { token } from '#web/api/token.ts';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { TokenForm } from './token-form.tsx';

const KEPT = 'What you typed on this page is kept.';

/** Whether the token has stopped working. Once one works again, the page catches up. */
function useRefused(): boolean {
  const queryClient = useQueryClient();
  const { error, refetch } = useSession();
  const refused = isFailure(error, 'unauthorized');
  const offline = isDown(useConnection());
  useEffect(() => setSignedOut(refused), [refused]);

  useEffect(() => {
    const recheck = (): void => void refetch({ cancelRefetch: false });
    // A request shows whether the token is why the socket is down.
    if (offline) recheck();
    return onRefusal(recheck);
  }, [offline, refetch]);

  const wasRefused = useRef(false);
  useEffect(() => {
    if (refused) wasRefused.current = true;
    if (error || !wasRefused.current) return;
    wasRefused.current = false;
    reconnect();
    // Not only those that failed: a review holds its refusal as an answer.
    void queryClient.invalidateQueries();
  }, [error, refused, queryClient]);
  return refused;
}

/** Asks for a new token above the page, which stays as it is. */
export function SessionBanner(): ReactNode {
  if (!useRefused()) return null;
  if (!FOR_TEAM) {
    return (
      <Notice banner tone="warn" title="Kadastre has a new token." action={<TokenForm />}>
        Paste the link that it printed when it started. {KEPT}
      </Notice>
    );
  }
  if (token()) {
    return (
      <Notice banner tone="warn" title="Your token has expired, or was revoked." action={<TokenForm />}>
        Paste a new one to carry on. {KEPT}
      </Notice>
    );
  }
  const throughProxy = (
    <Button asChild variant="primary">
      <a href={BASE_PATH} target="_blank" rel="noreferrer">
        Sign in again
      </a>
    </Button>
  );
  return (
    <Notice banner tone="warn" title="Your sign-in has expired." action={throughProxy}>
      Sign in again in a new tab, then come back. {KEPT}
    </Notice>
  );
}
