import { Bug, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useRouteError } from 'react-router';
import { Button } from '#web/ui/button.tsx';
import { EmptyState } from '#web/ui/state.tsx';
import { PageTitle } from './page-title.tsx';

export function CrashScreen(): ReactNode {
  const error = useRouteError();
  return (
    <EmptyState
      icon={Bug}
      title="Kadastre could not show this screen"
      action={<Button onClick={() => location.reload()}>Reload</Button>}
    >
      <p>If a reload does not help, report this message as a bug.</p>
      <code role="alert">{String(error)}</code>
    </EmptyState>
  );
}

export function NoSuchPage({ title = 'There is no page at this address' }: { title?: string }): ReactNode {
  return (
    <>
      <PageTitle parts={['Not found']} />
      <EmptyState
        icon={SearchX}
        title={title}
        action={
          <Button asChild>
            <Link to="/">Go to the start</Link>
          </Button>
        }
      />
    </>
  );
}
