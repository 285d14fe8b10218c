import { type ReactNode, useEffect, useState } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { useAlerts, useFights } from '#web/api/alerts.ts';
import { ownName } from '#web/api/page-user.ts';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';

// The shell loads this file, and what it shows is rare.
const RevertedNotices = lazyWhenIdle(async () => (await import('./reverted-notices.tsx')).RevertedNotices);
const FightNotices = lazyWhenIdle(async () => (await import('./fight-notices.tsx')).FightNotices);

const MOST_CONTEXTS = 5;
const MOST_DISMISSED = 500;

/** The ids of the entries that this browser is done with. Nothing, if it has never been in this context. */
function useDismissed(context: string): [string[] | undefined, (ids: string[]) => void] {
  const key = ownName(`kadastre.reverts-dismissed ${context}`);
  const read = (): string[] | undefined => localStorage.getItem(key)?.split('\n');
  const [dismissed, setDismissed] = useState(read);
  function dismiss(ids: string[]): void {
    const all = [...(read() ?? []), ...ids].slice(-MOST_DISMISSED);
    setDismissed(all);
    localStorage.setItem(key, all.join('\n'));
  }
  return [dismissed, dismiss];
}

function RevertedIn({ context, isElsewhere }: { context: string; isElsewhere: boolean }): ReactNode {
  const { reverted } = useAlerts({ context });
  const [dismissed, dismiss] = useDismissed(context);
  useEffect(() => {
    // What was reverted before a browser's first visit is no news to it.
    if (reverted && !dismissed) dismiss(reverted.map(({ id }) => id));
  });
  const news = (dismissed && reverted?.filter(({ id }) => !dismissed.includes(id))) ?? [];
  return (
    news.length > 0 && (
      <RevertedNotices context={context} isElsewhere={isElsewhere} reverted={news} onDismiss={dismiss} />
    )
  );
}

/** "Your fix was reverted", for this context and the last few that the tab has been in. */
export function RevertedFixes({ context }: { context: string }): ReactNode {
  const [visited, setVisited] = useState([context]);
  if (!visited.includes(context)) setVisited([...visited, context].slice(-MOST_CONTEXTS));
  return visited.map((each) => <RevertedIn key={each} context={each} isElsewhere={each !== context} />);
}

export function Fights(props: { context: string; objectRef: ObjectRef; view: { uid: string } }): ReactNode {
  const { context, objectRef, view } = props;
  const fights = useFights(context, view.uid);
  return fights.length > 0 && <FightNotices context={context} objectRef={objectRef} fights={fights} />;
}
