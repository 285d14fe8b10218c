import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { NOT_PEOPLE } from '#core/freeze/words.ts';
import { countOf } from '#core/words.ts';
import { type FreezeScope, useFreeze } from '#web/api/freeze.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Time } from '#web/ui/time.tsx';
import { useNow } from '#web/ui/use-now.ts';
import { FreezeDialog } from './freeze-dialog.tsx';
import styles from './freeze.module.css';
import { type Review, ThawDialog } from './thaw-dialog.tsx';

type Verb = 'freeze' | 'thaw';

/** Says on every page of a namespace that it is frozen. `?freeze` and `?thaw` open its dialogs from any of them. */
export function FreezeBanner({ Review, ...scope }: FreezeScope & { Review: Review }): ReactNode {
  const [search, setSearch] = useSearchParams();
  function show(verb: Verb, isOpen: boolean): void {
    const next = new URLSearchParams(search);
    if (isOpen) next.set(verb, '');
    else next.delete(verb);
    setSearch(next, { replace: true });
  }
  return (
    <>
      <Banner {...scope} open={(verb) => show(verb, true)} />
      {search.has('freeze') && <FreezeDialog {...scope} onClose={() => show('freeze', false)} />}
      {search.has('thaw') && <ThawDialog {...scope} Review={Review} onClose={() => show('thaw', false)} />}
    </>
  );
}

function Banner({ open, ...scope }: FreezeScope & { open: (verb: Verb) => void }): ReactNode {
  const { freeze } = useFreeze(scope).data ?? {};
  const now = useNow(10_000);
  if (!freeze) return null;
  const { by, since, until, reason, holds, missing } = freeze;
  const isOverdue = until !== undefined && Date.parse(until) <= now;
  const button = (verb: Verb, label: string): ReactNode => (
    <PermittedButton context={scope.context} needs={[]} size="small" onClick={() => open(verb)}>
      {label}
    </PermittedButton>
  );
  return (
    <Notice
      banner
      tone="warn"
      title={`${scope.namespace} is ${missing > 0 ? 'only partly ' : ''}frozen.`}
      action={
        <div className={styles.actions}>
          {button('freeze', missing > 0 ? 'Finish…' : 'Change…')}
          {button('thaw', 'Thaw…')}
        </div>
      }
    >
      {by} froze it <Time value={since} />
      {reason && `: “${reason}”`}.{' '}
      {until ? (
        <>
          It {isOverdue ? 'was due to end' : 'ends'} <Time value={until} deadline={!isOverdue} />.{' '}
        </>
      ) : (
        'No end is set. '
      )}
      {missing > 0 && `Found in force: ${holds.length} of its ${countOf(holds.length + missing, 'pause')}. `}
      {NOT_PEOPLE}
    </Notice>
  );
}
