import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommitPreview } from '#core/api/commit.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { describeRef } from '#core/object/identity.ts';
import { repositoryName } from '#core/source/url.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { ConnectOffer } from '#web/shared/source/connect-offer.tsx';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Notice, Warnings } from '#web/ui/notice.tsx';
import { LoadingState } from '#web/ui/state.tsx';
import { Changes, Objects } from './choices.tsx';
import styles from './commit.module.css';
import { Pushed, PushForm, TakeValues, useTerms } from './delivery.tsx';
import { type Fix, isProposal, titleOf } from './open-commit.tsx';
import { ProvenEdit } from './proven-edit.tsx';
import { useCommit } from './use-commit.ts';

function destination({ repository, base, values }: CommitPreview): string | undefined {
  if (!repository)
    return (
      values && 'No connected repository has this release’s values, so you add the fix to them yourself.'
    );
  return `To ${repositoryName(repository)}${base ? `, on a new branch from ${base.branch}` : ''}.`;
}

/** Connecting one asks for the edit again. */
function Unconnected({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const { connect = [], charts = [] } = useSourceStatus(context, objectRef).data ?? {};
  return connect.map((url) => (
    <ConnectOffer key={url} context={context} url={url} charts={charts.includes(url)} />
  ));
}

/** The changes to keep, the proven edit that puts them into the source, and its way to a pull request. */
export function CommitPanel({ fix, onClose }: { fix: Fix; onClose: () => void }): ReactNode {
  const committing = useCommit(fix);
  const { request, current, error, retry, push } = committing;
  const [first] = fix.objects;
  const preview = push.data ?? committing.preview;
  const [terms, changeTerms] = useTerms(fix, committing);
  // The outcome of the push is shown here, so closing waits for it.
  const close = (): unknown => push.isPending || onClose();
  const again = (
    <Button size="small" onClick={retry}>
      Try again
    </Button>
  );
  return (
    <Dialog bare title={titleOf(fix)} onClose={close}>
      <header className={styles.header}>
        <h2>{titleOf(fix)}</h2>
        <Button variant="ghost" size="small" iconOnly aria-label="Close" onClick={close}>
          <X />
        </Button>
        <p className={styles.quiet}>
          {preview && destination(preview)} {isProposal(fix) && 'Nothing changes in the cluster.'}
        </p>
      </header>
      <div className={styles.body}>
        {error && (
          <Notice tone="bad" action={again}>
            {error.message}
          </Notice>
        )}
        <Warnings of={preview?.warnings} />
        {first && <Unconnected context={fix.context} objectRef={first.ref} />}
        <fieldset className={styles.choices} disabled={!!push.data}>
          <Objects fix={fix} committing={committing} />
          {preview &&
            request.objects.map(({ ref }) => (
              <Changes
                key={describeRef(ref)}
                objectRef={ref}
                committing={committing}
                removesRest={!!terms.removeRest}
              />
            ))}
          {preview && <ProvenEdit preview={preview} committing={committing} />}
        </fieldset>
        {!preview && !error && <LoadingState label="Finding the edit, and building the source with it…" />}
      </div>
      {preview && (preview.repository || preview.values) && (
        <footer className={styles.footer}>
          {push.data ? (
            <Pushed context={fix.context} delivery={push.data} terms={push.variables} />
          ) : preview.repository ? (
            <PushForm
              context={fix.context}
              preview={preview}
              committing={committing}
              terms={terms}
              onChange={changeTerms}
            />
          ) : (
            <TakeValues values={current ? preview.values : undefined} />
          )}
        </footer>
      )}
    </Dialog>
  );
}
