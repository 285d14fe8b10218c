import { clsx } from 'clsx';
import { Slot } from 'radix-ui';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import styles from './button.module.css';
import { Spinner } from './spinner.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'danger' | 'ghost';
  size?: 'small' | 'medium';
  /** Square, for a lone icon. Give it an `aria-label`. */
  iconOnly?: boolean;
  /** Shows a spinner and ignores clicks. */
  busy?: boolean;
  /** Styles its child, such as a link, instead of making a button. */
  asChild?: boolean;
}

/**
 * The second click of a double click. By then the button may mean something else, such as Stop in place of Plan,
 * or another may lie under the pointer.
 */
export const isRepeatedClick = ({ detail }: MouseEvent): boolean => detail > 1;

export function Button({
  variant = 'default',
  size = 'medium',
  iconOnly,
  busy,
  asChild,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  const classes = clsx(styles.button, styles[variant], styles[size], iconOnly && styles.iconOnly, className);
  if (asChild) {
    return (
      <Slot.Root className={classes} {...rest}>
        {children}
      </Slot.Root>
    );
  }
  // Unlike `disabled`, this keeps the keyboard's focus.
  const off = busy || rest['aria-disabled'] === true;
  return (
    <button
      type="button"
      className={classes}
      aria-busy={busy}
      {...rest}
      aria-disabled={off || undefined}
      onClick={(event) => (off || isRepeatedClick(event) ? event.preventDefault() : rest.onClick?.(event))}
    >
      {busy && <Spinner />}
      {children}
    </button>
  );
}
