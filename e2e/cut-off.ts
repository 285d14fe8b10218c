/** Runs in the page. */
function findCutOff() {
  /** Code, logs, a list's columns, a matrix and a row of tabs are meant to be scrolled sideways. */
  const SIDEWAYS =
    '.monaco-editor, .monaco-diff-editor, pre, [role=log], [role=grid], table:has([scope=col]), main nav';
  const CONTROLS = 'button, a, input, select, textarea, summary, [role=menuitem]';
  const isChecked = (element) => element.checkVisibility() && !element.closest(SIDEWAYS);
  const nameOf = (element) =>
    `${element.localName} “${(element.ariaLabel ?? element.textContent).slice(0, 40)}”`;

  // A table may be wider than its box, as long as that hides none of its buttons.
  const spilling = [...document.querySelectorAll('*')].filter(
    (box) =>
      box.scrollWidth > box.clientWidth + 1 &&
      (box === document.documentElement || getComputedStyle(box).overflowX === 'auto') &&
      !box.querySelector(':scope > table, :scope > [role=grid]') &&
      isChecked(box),
  );
  const outside = [...document.querySelectorAll(CONTROLS)].filter((control) => {
    const { left, right } = control.getBoundingClientRect();
    const isInText =
      control.matches('a') && (control.closest('table') || getComputedStyle(control).display === 'inline');
    return (left < -1 || right > document.documentElement.clientWidth + 1) && !isInText && isChecked(control);
  });
  const overlong = [...document.querySelectorAll('[role=dialog], [role=menu]')].filter((box) => {
    const { top, bottom } = box.getBoundingClientRect();
    return top < -1 || bottom > innerHeight + 1;
  });
  return [
    ...spilling.map((box) => `${nameOf(box)} spills by ${box.scrollWidth - box.clientWidth} px`),
    ...[...outside, ...overlong].map((element) => `${nameOf(element)} is outside the window`),
  ];
}

/** Names what scrolls sideways though it should not, and each control or dialog that the window cuts off. */
export const cutOff = (page) => page.evaluate(findCutOff);
