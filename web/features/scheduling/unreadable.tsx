import { FileWarning } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { DraftFormProps } from '#core/draft/draft.ts';
import { objectUrl } from '#web/api/links.ts';
import { Button } from '#web/ui/button.tsx';
import { EmptyState } from '#web/ui/state.tsx';

export function Unreadable({ context, objectRef, problem }: DraftFormProps & { problem: string }): ReactNode {
  return (
    <EmptyState
      icon={FileWarning}
      title="Your draft cannot be shown as a form"
      action={
        <Button asChild>
          <Link to={objectUrl(context, objectRef)}>Mend it in the editor</Link>
        </Button>
      }
    >
      {problem}
    </EmptyState>
  );
}
