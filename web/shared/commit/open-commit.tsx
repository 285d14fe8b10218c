import { GitPullRequestArrow } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import { useLocation } from 'react-router';
import type { CommitTarget } from '#core/api/commit.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Button } from '#web/ui/button.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';

const CommitPanel = lazyWhenIdle(async () => (await import('./commit-panel.tsx')).CommitPanel);

/** What the panel starts with. */
export interface Fix {
  context: string;
  objects: CommitTarget[];
  /** More objects with manual changes, which the user may add to the commit. */
  others?: ObjectRef[];
  /** It is known to end as Helm values, and not in Git. */
  valuesOnly?: boolean;
}

export const isProposal = ({ objects }: Fix): boolean => objects.some(({ proposal }) => proposal);

export function titleOf(fix: Fix): string {
  if (!isProposal(fix)) return 'Commit this fix';
  return fix.valuesOnly ? 'Show as Helm values' : 'Propose in Git';
}

let show: ((fix: Fix) => void) | undefined;

type ButtonProps = Omit<ComponentProps<typeof Button>, 'onClick'> & {
  fix: Fix;
  /** The panel outlives its button, so a dialog that holds the button may close. */
  onOpen?: () => void;
};

/** The way into the panel. It needs no right in the cluster. */
export function CommitButton({ fix, onOpen, children = titleOf(fix), ...rest }: ButtonProps): ReactNode {
  function open(): void {
    onOpen?.();
    show?.(fix);
  }
  return (
    <Button {...rest} onClick={open}>
      <GitPullRequestArrow />
      {children}…
    </Button>
  );
}

/** Rendered once, by the shell. Going to another page closes the panel. */
export function CommitHost(): ReactNode {
  const { pathname } = useLocation();
  const [fix, setFix] = useState<Fix>();
  useEffect(() => {
    show = setFix;
    return () => setFix(undefined);
  }, [pathname]);
  return fix && <CommitPanel fix={fix} onClose={() => setFix(undefined)} />;
}
