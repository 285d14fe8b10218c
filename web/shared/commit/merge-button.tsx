import type { ReactNode } from 'react';
import { mergeBranch } from '#web/api/sandbox.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { Button } from '#web/ui/button.tsx';

/** The sandbox has no forge, so this takes the place of a pull request. */
export function MergeButton({ branch, size }: { branch: string; size?: 'small' }): ReactNode {
  const { mutate, isPending, data } = useWrite({
    action: `merge ${branch}`,
    send: () => mergeBranch(branch),
  });
  return (
    <Button size={size} variant="primary" busy={isPending} aria-disabled={!!data} onClick={() => mutate()}>
      {data ? 'Merged' : 'Merge the branch'}
    </Button>
  );
}
