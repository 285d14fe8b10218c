import { clsx } from 'clsx';
import { Slot } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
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

export function Button({
  variant = 'default',
  size = 'medium',
  iconOnly,
  busy,
  asChild,
  className,
  disabled,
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
  return (
    <button type="button" className={classes} disabled={disabled || busy} aria-busy={busy} {...rest}>
      {busy && <Spinner />}
      {children}
    </button>
  );
}
