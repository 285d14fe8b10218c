import { type ReactNode, useState } from 'react';
import { repositoryName } from '#core/source/url.ts';
import { Button } from '#web/ui/button.tsx';
import { ConnectDialog } from './connect-dialog.tsx';
import styles from './connect.module.css';

interface ConnectOfferProps {
  context: string;
  url: string;
  /** It is a Helm repository. */
  charts?: boolean;
}

/** The URL is someone else's text, so it stands beside the button that fetches from it. */
export function ConnectOffer({ context, url, charts }: ConnectOfferProps): ReactNode {
  const [way, setWay] = useState<'mirror' | 'clone'>();
  return (
    <span className={styles.offer}>
      <code className={styles.quiet}>{url}</code>
      <Button size="small" onClick={() => setWay('mirror')}>
        Connect {repositoryName(url)}
      </Button>
      {!charts && (
        <Button size="small" variant="ghost" onClick={() => setWay('clone')}>
          Use my clone…
        </Button>
      )}
      {way && (
        <ConnectDialog
          context={context}
          url={url}
          charts={charts}
          start={way === 'mirror'}
          onClose={() => setWay(undefined)}
        />
      )}
    </span>
  );
}
