import { type ReactNode, useState } from 'react';
import { Outlet } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import type { Session } from '#core/api/session.ts';
import { FOR_TEAM } from '#web/api/base.ts';
import { useSession } from '#web/api/session.ts';
import { NoSuchPage } from '#web/app/dead-ends.tsx';
import { RevertedFixes } from '#web/features/alerts/alerts.tsx';
import { FreezeBanner } from '#web/features/freeze/freeze-banner.tsx';
import { ManualChanges } from '#web/features/pause/manual-changes.tsx';
import { CommitHost } from '#web/shared/commit/open-commit.tsx';
import { BulkReviewHost, openBulkReview } from '#web/shared/bulk/open-bulk-review.tsx';
import { ReviewHost } from '#web/shared/editing/open-review.tsx';
import { ReviewRestarts } from '#web/shared/editing/review-restarts.ts';
import { Notice } from '#web/ui/notice.tsx';
import { Header } from './header.tsx';
import { Help } from './help.tsx';
import { type Place, usePlace } from '#web/app/place.ts';
import { SessionBanner } from '#web/app/session/session-banner.tsx';
import styles from './shell.module.css';
import { Sidebar } from './sidebar.tsx';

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

function reviewRestarts(context: string, objects: ObjectRef[]): void {
  openBulkReview({ context, title: 'Restart', objects, change: { restart: true } });
}

export function Shell(): ReactNode {
  const named = usePlace();
  const place = { ...named, namespace: useChosenNamespace(named) };
  const { data } = useSession();

  if (!useWasEverListed(place.context, data)) {
    return (
      <NoSuchPage
        title={`${FOR_TEAM ? 'This Kadastre' : 'Your kubeconfig'} has no context named “${place.context}”`}
      />
    );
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
        <SessionBanner />
        <KubeconfigNotices context={place.context} />
        <RevertedFixes context={place.context} />
        {named.namespace && (
          <FreezeBanner
            key={`${named.context} ${named.namespace}`}
            context={named.context}
            namespace={named.namespace}
            Review={ManualChanges}
          />
        )}
        <Help context={place.context} />
        <ReviewRestarts value={reviewRestarts}>
          <Outlet key={place.context} />
        </ReviewRestarts>
      </main>
      <ReviewRestarts value={reviewRestarts}>
        <ReviewHost />
      </ReviewRestarts>
      <BulkReviewHost />
      <CommitHost />
    </div>
  );
}

/** What has become of the kubeconfig since this page was opened. */
function KubeconfigNotices({ context }: { context: string }): ReactNode {
  const { contexts = [], problem } = useSession().data ?? {};
  return (
    <>
      {problem && (
        <Notice banner tone="warn" title="Kadastre is using the last good kubeconfig.">
          {problem}
        </Notice>
      )}
      {!contexts.some(({ name }) => name === context) && (
        <Notice banner tone="warn" title={`“${context}” is no longer in your kubeconfig.`}>
          Put it back, or choose another context. What you typed on this page is kept.
        </Notice>
      )}
    </>
  );
}
