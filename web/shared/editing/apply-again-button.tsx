import type { ReactNode } from 'react';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { switchesAgainst } from '#core/timeline/endings.ts';
import { useReconcilers } from '#web/api/pause.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { reviewAgain } from './review-revert.ts';

/** For a fix that `revert` undid. Absent if none of its values was kept. */
export function ApplyAgainButton({ context, revert }: { context: string; revert: TimelineEntry }): ReactNode {
  const { data, isPending } = useReconcilers(context, revert.object);
  if (isPending || revert.changes.every(({ withheld }) => withheld)) return null;
  const switches = switchesAgainst([revert], data?.switches ?? []);
  const canPause = switches.length > 0 && !switches.some(isInForce);
  return (
    <PermittedButton
      size="small"
      variant="primary"
      context={context}
      needs={[{ ...revert.object, verb: 'patch' }]}
      onClick={() => reviewAgain(context, revert)}
    >
      {canPause ? 'Pause, then apply again…' : 'Apply again…'}
    </PermittedButton>
  );
}
