import type { ReactNode } from 'react';
import styles from './manifest.module.css';
import { countOf } from '#core/words.ts';
import type { DraftSlot } from './storage/draft-slot.ts';
import type { Keeping } from './storage/use-keeping.ts';

const WORDS: Record<Keeping, string> = {
  clean: '',
  saving: 'Keeping your draft…',
  kept: 'Your draft is kept in this browser.',
  'not-kept': 'This browser could not store your draft. It lasts until you leave.',
};

interface Props {
  keeping: Keeping;
  secret: boolean;
  slot: DraftSlot | null;
  children: ReactNode;
}

/** Says what would become of the draft if the tab closed now. */
export function DraftBar({ keeping, secret, slot, children }: Props): ReactNode {
  return (
    <div className={styles.bar}>
      <p>
        {secret ? 'A Secret’s draft is never stored. Alt R reveals or hides a line’s value.' : WORDS[keeping]}
        {!!slot?.others && ` Also kept: ${countOf(slot.others, 'draft')} of this object from other tabs.`}
        {!!slot?.unreadable &&
          ` Left untouched: ${countOf(slot.unreadable, 'draft')} that this version of Kadastre cannot read.`}
      </p>
      {children}
    </div>
  );
}
