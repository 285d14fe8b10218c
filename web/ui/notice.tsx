import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, Pencil, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './notice.module.css';
import tones from './tone.module.css';
import type { Tone } from './tone.ts';

const ICONS = { neutral: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, draft: Pencil };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  /** Edge to edge, across a page. */
  banner?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Notice({
  tone = 'neutral',
  title,
  action,
  banner,
  className,
  children,
}: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx(styles.notice, tones[tone], banner && styles.banner, className)}
    >
      <Icon />
      <div className={styles.text}>
        {title && <strong className={styles.title}>{title} </strong>}
        {children}
      </div>
      {action}
    </div>
  );
}

export function Warnings({ of: warnings = [] }: { of?: string[] }): ReactNode {
  return warnings.map((warning) => (
    <Notice key={warning} tone="warn">
      {warning}
    </Notice>
  ));
}
