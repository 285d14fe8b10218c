import type { ReactNode } from 'react';
import type { Health } from '#core/api/health.ts';
import { Badge } from './badge.tsx';
import type { Tone } from './tone.ts';

export const HEALTH_TONES: Record<Health['state'], Tone> = {
  failing: 'bad',
  warning: 'warn',
  progressing: 'neutral',
  suspended: 'neutral',
  healthy: 'good',
};

export function HealthBadge({ health }: { health: Pick<Health, 'state' | 'label' | 'message'> }): ReactNode {
  return (
    <Badge tone={HEALTH_TONES[health.state]} title={health.message}>
      {health.label}
    </Badge>
  );
}
