import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import styles from './badge.module.css';
import tones from './tone.module.css';
import type { Tone } from './tone.ts';

export function Badge({
  tone = 'neutral',
  className,
  ...rest
}: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return <span className={clsx(styles.badge, tones[tone], className)} {...rest} />;
}
