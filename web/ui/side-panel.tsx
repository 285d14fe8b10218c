import { createContext, type ReactNode, use, useState } from 'react';
import { createPortal } from 'react-dom';
import styles from './side-panel.module.css';

const Slot = createContext<HTMLElement | null>(null);

/** A page with a full-height right column, which takes no room until a SidePanel fills it. */
export function SidePanelLayout({ children }: { children: ReactNode }): ReactNode {
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  return (
    <div className={styles.layout}>
      <div className={styles.page}>
        <Slot value={slot}>{children}</Slot>
      </div>
      <div className={styles.slot} ref={setSlot} />
    </div>
  );
}

/** Shows its children in the right column: a flex column with no padding. */
export function SidePanel({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const slot = use(Slot);
  return (
    slot &&
    createPortal(
      <aside className={styles.panel} aria-label={label}>
        {children}
      </aside>,
      slot,
    )
  );
}
