import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import styles from './input.module.css';

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <input className={clsx(styles.input, className)} autoComplete="off" spellCheck={false} {...rest} />;
}

export function TextArea(props: ComponentProps<'textarea'>): ReactNode {
  return <textarea className={clsx(styles.input, styles.lines)} {...props} />;
}
