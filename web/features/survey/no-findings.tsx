import { CircleCheck, CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { isCurrent, type Scan } from '#web/api/survey.ts';
import { EmptyState, LoadingState } from '#web/ui/state.tsx';
import { scopeName } from './wording.ts';

/** Gives the all-clear only for a scan that read everything. `what` is as "pauses". */
export function NoFindings({ scan, what }: { scan: Scan; what: string }): ReactNode {
  if (scan.state === 'running' && !isCurrent(scan)) return <LoadingState label={`Looking for ${what}…`} />;
  const whole = isCurrent(scan) && scan.survey.unread.length === 0;
  return (
    <EmptyState
      icon={whole ? CircleCheck : CircleDashed}
      title={`No ${what} in ${whole ? scopeName(scan.namespace) : 'what was read'}`}
    >
      {!scan.secrets && 'Secrets were left out.'}
    </EmptyState>
  );
}
