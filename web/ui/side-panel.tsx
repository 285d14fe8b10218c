import { ChevronDown, ChevronUp } from 'lucide-react';
import { createContext, type ReactNode, use, useEffect, useMemo, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { rescueFocus } from './keep-focus.ts';
import styles from './side-panel.module.css';
import { useShortcut } from './use-shortcut.ts';

interface Place {
  slot: HTMLElement | null;
  /** Matters only on a narrow page, where the panel is a bar at the bottom that unfolds over the page. */
  unfolded: boolean;
  setUnfolded: (unfolded: boolean) => void;
}

const Slot = createContext<Place>({ slot: null, unfolded: false, setUnfolded: () => {} });

/** Where the focus was before it moved to a panel. It outlasts that panel. */
let origin: Element | null = null;

/** A page with a full-height right column, which takes no room until a SidePanel fills it. */
export function SidePanelLayout({ children }: { children: ReactNode }): ReactNode {
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const [unfolded, setUnfolded] = useState(false);
  const place = useMemo(() => ({ slot, unfolded, setUnfolded }), [slot, unfolded]);
  return (
    <div className={styles.layout}>
      <div
        className={styles.page}
        // React also sends the panel's events here, through the portal.
        onFocus={({ currentTarget, target }) => currentTarget.contains(target) && setUnfolded(false)}
      >
        <Slot value={place}>{children}</Slot>
      </div>
      <div className={styles.slot} ref={setSlot} />
    </div>
  );
}

/** Shows its children in the right column: a flex column with no padding. */
export function SidePanel({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const { slot, unfolded, setUnfolded } = use(Slot);
  const panel = useRef<HTMLElement>(null);
  // Where one panel follows another, as the result follows the review, it inherits the focus.
  useEffect(() => {
    rescueFocus();
    const { activeElement, body } = document;
    if (activeElement !== body && activeElement?.contains(panel.current)) panel.current?.focus();
  }, []);
  // The way out of an editor, where Tab indents, and back.
  useShortcut({ alt: 'v' }, () => {
    const inside = panel.current?.contains(document.activeElement);
    if (!inside) origin = document.activeElement;
    const target = inside ? origin : panel.current;
    if (target instanceof HTMLElement) target.focus();
  });
  return (
    slot &&
    createPortal(
      <aside ref={panel} className={styles.panel} aria-label={label} tabIndex={-1}>
        <button
          type="button"
          className={styles.handle}
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
        >
          {unfolded ? <ChevronDown /> : <ChevronUp />}
          {label}
        </button>
        {children}
      </aside>,
      slot,
    )
  );
}
