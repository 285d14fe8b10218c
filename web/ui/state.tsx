import { CircleAlert, Inbox, KeyRound, Lock, type LucideIcon, SearchX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FailureCode } from '#core/api/failure.ts';
import { Button } from './button.tsx';
import { Spinner } from './spinner.tsx';
import styles from './state.module.css';

export function LoadingState({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <output className={styles.loading}>
      <Spinner />
      {label}
    </output>
  );
}

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon = Inbox, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.state}>
      <span className={styles.icon}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <div className={styles.text}>{children}</div>}
      {action && <div className={styles.actions}>{action}</div>}
    </div>
  );
}

const FAILURES: Partial<Record<FailureCode, { icon: LucideIcon; title: string; advice?: string }>> = {
  forbidden: {
    icon: Lock,
    title: 'You do not have access',
    advice: 'Try another namespace, or ask for a role that allows this.',
  },
  unauthorized: { icon: KeyRound, title: 'You need to sign in again' },
  credentials: {
    icon: KeyRound,
    title: 'The cluster did not accept your credentials',
    advice: 'Sign in as you would for kubectl, then try again.',
  },
  'not-found': { icon: SearchX, title: 'Not found' },
  unavailable: { icon: Unplug, title: 'No connection' },
};

interface FailureStateProps {
  error: { message: string; code?: FailureCode };
  onRetry?: () => unknown;
  action?: ReactNode;
  /** What was refused is the same in every namespace. */
  clusterWide?: boolean;
}

export function FailureState({ error, onRetry, action, clusterWide }: FailureStateProps): ReactNode {
  const known = error.code && FAILURES[error.code];
  const advice =
    clusterWide && error.code === 'forbidden' ? 'Ask for a ClusterRole that allows this.' : known?.advice;
  return (
    <EmptyState
      icon={known?.icon ?? CircleAlert}
      title={known?.title ?? 'Something went wrong'}
      action={
        <>
          {action}
          {onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
        </>
      }
    >
      <p role="alert">{error.message}</p>
      {advice && <p>{advice}</p>}
    </EmptyState>
  );
}
