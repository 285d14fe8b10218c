import type { ReactNode } from 'react';
import type { Application, Member, MemberState } from '#core/api/applications.ts';
import { describeHealth, worstOf } from '#core/applications/verdict.ts';
import { Badge } from '#web/ui/badge.tsx';
import type { Tone } from '#web/ui/tone.ts';

const TONES: Record<MemberState, Tone> = {
  failing: 'bad',
  missing: 'bad',
  warning: 'warn',
  progressing: 'neutral',
  unread: 'neutral',
  suspended: 'neutral',
  healthy: 'good',
};

const WITHOUT_HEALTH: Partial<Record<MemberState, string>> = { missing: 'Missing', unread: 'Not read' };

interface Props {
  application: Application;
  isCounting?: boolean;
  /** The last read failed, so it gets no colour. */
  isStale?: boolean;
}

export function ApplicationBadges({ application, isCounting, isStale }: Props): ReactNode {
  const worst = worstOf(application);
  return (
    <>
      {application.paused && <Badge tone="warn">Paused</Badge>}
      <Badge tone={isStale ? 'neutral' : TONES[worst]}>
        {isCounting && worst === 'unread' ? 'Reading…' : describeHealth(application)}
      </Badge>
    </>
  );
}

export function MemberBadge({
  member: { state, health },
  isStale,
}: {
  member: Member;
  isStale: boolean;
}): ReactNode {
  return (
    <Badge tone={isStale ? 'neutral' : TONES[state]}>
      {health?.label ?? WITHOUT_HEALTH[state] ?? 'Present'}
    </Badge>
  );
}
