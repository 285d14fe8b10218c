import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react';
import type { ConnectRequest, MirrorProgress } from '#core/api/repositories.ts';
import { repositoryName, withoutCredentials } from '#core/source/url.ts';
import { stream } from '#web/api/call.ts';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import styles from './connect.module.css';

interface ConnectDialogProps {
  context: string;
  /** Without it, the user types one. */
  url?: string;
  /** That URL is of a Helm repository. */
  charts?: boolean;
  /** Starts to mirror at once, for a click that was made beside the URL. */
  start?: boolean;
  onClose: () => void;
}

/** Closing it stops a download. */
export function ConnectDialog({
  context,
  url: given,
  charts,
  start,
  onClose,
}: ConnectDialogProps): ReactNode {
  const queryClient = useQueryClient();
  const form = useId();
  const [url, setUrl] = useState(given ?? '');
  const [clone, setClone] = useState('');
  const kind = charts ? { charts } : {};
  const [request, setRequest] = useState<ConnectRequest | undefined>(start ? { url, ...kind } : undefined);
  const [progress, setProgress] = useState<MirrorProgress>();

  const { mutate, error } = useMutation({
    async mutationFn(sent: { body: ConnectRequest; signal: AbortSignal }) {
      setProgress(undefined);
      for await (const event of stream(context, 'POST /repositories/connect', sent)) {
        if (event.type === 'progress') setProgress(event);
      }
    },
    // Forecasts, reviews and gutters all read the source.
    onSuccess: () => void queryClient.invalidateQueries(),
  });
  const close = useEffectEvent(onClose);
  useEffect(() => {
    if (!request) return undefined;
    const left = new AbortController();
    mutate(
      { body: request, signal: left.signal },
      { onSuccess: () => close(), onError: () => setRequest(undefined) },
    );
    return () => left.abort();
  }, [request, mutate]);

  const busy = request !== undefined;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} busy={busy}>
        {charts ? 'Connect' : clone.trim() ? 'Use this clone' : 'Mirror it'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Connect ${given ? repositoryName(given) : 'a repository'}`}
      actions={actions}
      onClose={onClose}
    >
      <form
        id={form}
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          if (busy) return;
          const bare = withoutCredentials(url.trim());
          setUrl(bare);
          setRequest({ url: bare, clone: clone.trim() || undefined, ...kind });
        }}
      >
        {given ? (
          <code>{given}</code>
        ) : (
          <label htmlFor={`${form}-url`}>
            URL
            <Input
              id={`${form}-url`}
              required
              readOnly={busy}
              value={url}
              placeholder="git@github.com:ops/fleet.git"
              onChange={(event) => setUrl(event.target.value)}
            />
          </label>
        )}
        {charts ? (
          <p className={styles.quiet}>
            Kadastre fetches the charts that are deployed from it into its cache, with your own helm.
          </p>
        ) : (
          <>
            <p className={styles.quiet}>
              Kadastre mirrors it into its cache with your own git and credentials. Or name your clone, which
              is read as it is: nothing in it is fetched or changed.
            </p>
            <label htmlFor={`${form}-clone`}>
              Your clone (optional)
              <Input
                id={`${form}-clone`}
                readOnly={busy}
                value={clone}
                placeholder="~/src/fleet"
                onChange={(event) => setClone(event.target.value)}
              />
            </label>
          </>
        )}
        {busy && (
          <label>
            {progress ? `${progress.step}: ${progress.percent}%` : `Waiting for ${charts ? 'helm' : 'git'}…`}
            <progress max={100} value={progress?.percent} />
          </label>
        )}
        {error && !busy && (
          <Notice tone="bad" title="Not connected." className={styles.lines}>
            {error.message}
          </Notice>
        )}
      </form>
    </Dialog>
  );
}
