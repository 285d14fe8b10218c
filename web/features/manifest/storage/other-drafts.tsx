import { useQuery } from '@tanstack/react-query';
import { FilePen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isStoredDraft, type StoredDraft } from '#core/draft/stored.ts';
import { countOf } from '#core/words.ts';
import { drafts, readRecords } from '#web/shared/editing/records.ts';
import { Button } from '#web/ui/button.tsx';
import { Popover } from '#web/ui/popover.tsx';
import { Time } from '#web/ui/time.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import styles from './other-drafts.module.css';
import type { DraftSlot } from './draft-slot.ts';
import type { Keeping } from './use-keeping.ts';

interface OtherDraft extends StoredDraft {
  key: string;
  isOpenElsewhere: boolean;
}

async function readOthers({ prefix, key: own }: DraftSlot): Promise<OtherDraft[]> {
  const { readable } = await readRecords(drafts, prefix, isStoredDraft);
  const { held = [] } = await navigator.locks.query();
  return readable
    .filter(([key]) => key !== own)
    .map(([key, draft]) => ({ ...draft, key, isOpenElsewhere: held.some(({ name }) => name === key) }));
}

interface Props {
  slot: DraftSlot;
  /** Of the object that has the name now. */
  uid: string;
  keeping: Keeping;
}

/** The stored drafts that this editor does not show: those of other tabs, and of a deleted object of this name. */
export function OtherDrafts({ slot, uid, keeping }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const { data: others = [], refetch } = useQuery({
    queryKey: ['other-drafts', slot.key],
    queryFn: () => readOthers(slot),
    refetchOnWindowFocus: 'always',
    gcTime: 0,
  });
  if (others.length === 0) return null;

  function toggle(opens: boolean): void {
    if (opens) void refetch();
    setOpen(opens);
  }
  const trigger = (
    <Button variant="ghost" size="small">
      <FilePen />
      {others.some(({ base }) => base.uid === uid)
        ? countOf(others.length, 'other draft')
        : `${countOf(others.length, 'draft')} of a deleted object`}
    </Button>
  );
  return (
    <Popover
      label="Other drafts"
      trigger={trigger}
      align="end"
      open={open}
      onOpenChange={toggle}
      className={styles.drafts}
    >
      <h3>Other drafts in this browser</h3>
      {keeping === 'kept' && <p>If you open one, your present draft is kept in this list.</p>}
      {keeping === 'not-kept' && <p>Your present draft is not stored. Apply or discard it first.</p>}
      <ol>
        {others.map(({ key, at, base, text, isOpenElsewhere }) => (
          <li key={key}>
            <Time value={at} />
            {base.uid !== uid && <p>Typed for an earlier object of this name, which was deleted.</p>}
            <ValueDiff before={base.yaml} after={text} />
            <div>
              <Button
                size="small"
                disabled={isOpenElsewhere || keeping === 'not-kept' || keeping === 'saving'}
                onClick={() => slot.switchTo(key)}
              >
                {isOpenElsewhere ? 'In use in another tab' : 'Open'}
              </Button>
            </div>
          </li>
        ))}
      </ol>
    </Popover>
  );
}
