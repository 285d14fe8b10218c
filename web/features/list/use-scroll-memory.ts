import { type RefObject, useLayoutEffect, useState } from 'react';
import { useLocation } from 'react-router';

/**
 * Back and reload return to the same rows. The position is noted only on leaving, and restored once the
 * content is tall enough: the browser would try before the rows have arrived.
 */
export function useScrollMemory(scroller: RefObject<HTMLElement | null>, contentHeight: number): void {
  const { key, pathname, search } = useLocation();
  // Every entry that the router did not make has the same key.
  const slot = `kadastre.scroll:${key}:${pathname}${search}`;
  const [remembered] = useState(() => Number(sessionStorage.getItem(slot)));
  const reachable = contentHeight > remembered;

  useLayoutEffect(() => {
    if (reachable && scroller.current?.scrollTop === 0) scroller.current.scrollTo({ top: remembered });
  }, [scroller, reachable, remembered]);

  useLayoutEffect(() => {
    const element = scroller.current;
    function remember(): void {
      if (element?.scrollTop) sessionStorage.setItem(slot, String(element.scrollTop));
      else sessionStorage.removeItem(slot);
    }
    addEventListener('pagehide', remember);
    return () => {
      removeEventListener('pagehide', remember);
      remember();
    };
  }, [scroller, slot]);
}
