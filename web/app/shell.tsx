import { type ReactNode, useEffect, useState } from 'react';
import { Outlet } from 'react-router';
import { isFailure } from '#core/api/failure.ts';
import type { Session } from '#core/api/session.ts';
import { useSession } from '#web/api/session.ts';
import { useConnection } from '#web/api/socket.ts';
import { Notice } from '#web/ui/notice.tsx';
import { NoSuchPage } from './dead-ends.tsx';
import { Header } from './header.tsx';
import { KubeconfigNotices } from './kubeconfig-notices.tsx';
import { type Place, usePlace } from './place.ts';
import styles from './shell.module.css';
import { Sidebar } from './sidebar.tsx';
import { TokenForm } from './token-form.tsx';

/** An object outside any namespace, such as a Node, does not undo the user's choice of one. */
function useChosenNamespace({ namespace, object }: Place): string | undefined {
  const [chosen, setChosen] = useState(namespace);
  if (chosen !== namespace && (namespace || !object)) setChosen(namespace);
  return chosen;
}

/** A page stays when its context leaves the kubeconfig, as it may hold typed text. */
function useWasEverListed(context: string, session: Session | undefined): boolean {
  const [listed, setListed] = useState<string>();
  const isListed = session?.contexts.some(({ name }) => name === context) ?? false;
  if (isListed && listed !== context) setListed(context);
  return isListed || listed === context;
}

export function Shell(): ReactNode {
  const named = usePlace();
  const place = { ...named, namespace: useChosenNamespace(named) };
  const { data, error, refetch } = useSession();
  const connection = useConnection();

  // A browser is not told why its socket was refused. A request shows whether the token has changed.
  useEffect(() => {
    if (connection !== 'offline') return undefined;
    const timer = setInterval(() => void refetch(), 3000);
    return () => clearInterval(timer);
  }, [connection, refetch]);

  if (!useWasEverListed(place.context, data)) {
    return <NoSuchPage title={`Your kubeconfig has no context named “${place.context}”`} />;
  }
  return (
    <div className={styles.shell}>
      <a
        className={styles.skip}
        href="#content"
        onClick={(event) => {
          event.preventDefault();
          document.getElementById('content')?.focus();
        }}
      >
        Skip to content
      </a>
      <Header place={place} />
      <Sidebar place={place} />
      <main id="content" className={styles.main} tabIndex={-1}>
        {isFailure(error, 'unauthorized') && (
          <Notice banner tone="warn" title="Kadastre has a new token." action={<TokenForm />}>
            Paste the link that it printed when it started. What you typed on this page is kept.
          </Notice>
        )}
        <KubeconfigNotices context={place.context} />
        <Outlet key={place.context} />
      </main>
    </div>
  );
}
