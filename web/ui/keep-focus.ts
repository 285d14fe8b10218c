/** The element of the page that last had the focus, then its ancestors: it cannot name them once removed. */
let trail: HTMLElement[] = [];

const canTakeFocus = (element: HTMLElement): boolean =>
  element.isConnected &&
  !element.matches(':disabled') &&
  (element === trail[0] || element.hasAttribute('tabindex'));

/** If the focus is nowhere, puts it back, or on the nearest thing that is left around its last place. */
export function rescueFocus(): void {
  const { activeElement, body } = document;
  if (activeElement === body || activeElement?.matches(':disabled'))
    trail.find(canTakeFocus)?.focus({ preventScroll: true });
}

/** A control that is removed or disabled by its own work would send the keyboard back to the top of the page. */
export function keepFocusIn(root: HTMLElement): void {
  const observer = new MutationObserver(() => {
    if (trail[0] && !canTakeFocus(trail[0])) rescueFocus();
  });
  root.addEventListener('focusin', (event) => {
    trail = event.composedPath().filter((target) => target instanceof HTMLElement);
    observer.disconnect();
    for (const element of trail)
      observer.observe(element, { childList: true, attributeFilter: ['disabled'] });
  });
}
