import { useEffect, useEffectEvent } from 'react';

/** A letter with ⌘ or Ctrl, a letter with Alt, or a character on its own. */
export type Shortcut = { mod: string } | { alt: string } | { key: string };

const BUSY = 'input, textarea, select, .monaco-editor, [role=dialog], [role=menu]';

function matches(shortcut: Shortcut, event: KeyboardEvent): boolean {
  const mod = event.ctrlKey || event.metaKey;
  if ('mod' in shortcut) return mod && !event.altKey && !event.shiftKey && event.key === shortcut.mod;
  // By code, since Option makes a letter another character on a Mac.
  if ('alt' in shortcut) return event.altKey && !mod && event.code === `Key${shortcut.alt.toUpperCase()}`;
  return event.key === shortcut.key && !(event.target instanceof Element && event.target.closest(BUSY));
}

/** A key that works anywhere on the page. One on its own gives way to typing. */
export function useShortcut(shortcut: Shortcut, action: () => unknown): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!matches(shortcut, event)) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });
  useEffect(() => {
    // Captured, or Monaco would take some keys as the start of a chord.
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, []);
}

/** Enter, held down, would go on to press whatever gets the focus next: a menu's item, or a dialog's form. */
export function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !event.repeat) return;
  if (event.target instanceof Element && event.target.matches('textarea, [aria-multiline=true]')) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
