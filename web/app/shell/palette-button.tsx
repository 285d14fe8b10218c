import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button } from '#web/ui/button.tsx';
import { CommandList } from '#web/ui/command-list.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import styles from './header.module.css';
import type { Place } from '#web/app/place.ts';

const LABEL = 'Go to a kind, an object or an action';

/** Until its code has come, a field of the same look takes the keys, which would otherwise go to the page or the editor. */
const AppPalette = lazyWhenIdle(
  async () => (await import('./app-palette.tsx')).AppPalette,
  ({ field }) => <CommandList {...field} groups={[]} searching />,
);

function PaletteDialog({ place, onClose }: { place: Place; onClose: () => void }): ReactNode {
  const [search, onSearch] = useState('');
  return (
    <Dialog bare title="Command palette" onClose={onClose}>
      <AppPalette
        place={place}
        field={{ label: 'Go to', placeholder: LABEL, search, onSearch, onChosen: onClose }}
      />
    </Dialog>
  );
}

export function PaletteButton({ place }: { place: Place }): ReactNode {
  const [open, setOpen] = useState(false);
  useEffect(() => AppPalette.prefetch(), []);
  useShortcut({ mod: 'k' }, () => setOpen(!open));
  return (
    <>
      <Button
        className={styles.palette}
        aria-label={LABEL}
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
      >
        <Search />
        <span>{LABEL}</span>
        <Kbd mod>K</Kbd>
      </Button>
      {open && <PaletteDialog place={place} onClose={() => setOpen(false)} />}
    </>
  );
}
