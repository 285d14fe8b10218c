import { type ReactNode, useState } from 'react';
import { repositoryName } from '#core/source/url.ts';
import { Button } from '#web/ui/button.tsx';
import { ConnectDialog } from './connect-dialog.tsx';
import styles from './connect.module.css';

/** The URL is someone else's text, so it stands beside the button that fetches from it. */
export function ConnectOffer({ context, url }: { context: string; url: string }): ReactNode {
  const [way, setWay] = useState<'mirror' | 'clone'>();
  return (
    <span className={styles.offer}>
      <code className={styles.quiet}>{url}</code>
      <Button size="small" onClick={() => setWay('mirror')}>
        Connect {repositoryName(url)}
      </Button>
      <Button size="small" variant="ghost" onClick={() => setWay('clone')}>
        Use my clone…
      </Button>
      {way && (
        <ConnectDialog
          context={context}
          url={url}
          start={way === 'mirror'}
          onClose={() => setWay(undefined)}
        />
      )}
    </span>
  );
}
