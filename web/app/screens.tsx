import { Plus } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link, Navigate } from 'react-router';
import { pluralTitle } from '#core/object/kind-names.ts';
import { createUrl, homeUrl, objectUrl, typeName } from '#web/api/links.ts';
import { useSession } from '#web/api/session.ts';
import { SelectionMenu } from '#web/features/bulk/selection-menu.tsx';
import { ListPage } from '#web/features/list/list-page.tsx';
import { SelectionActions } from '#web/features/pause/selection-actions.tsx';
import { needsToCreate } from '#web/api/permission.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { EmptyState, LoadingState } from '#web/ui/state.tsx';
import { ManifestTab } from './object/lazy-manifest-tab.tsx';
import { PageTitle } from './page-title.tsx';
import { usePlace } from './place.ts';
import { ServedKind } from './served-kind.tsx';

const CreatePage = lazyWhenIdle(
  async () => (await import('#web/features/create/create-page.tsx')).CreatePage,
  <LoadingState />,
);

const ObjectPage = lazyWhenIdle(
  async () => (await import('./object/object-page.tsx')).ObjectPage,
  <LoadingState />,
);

export function StartRoute(): ReactNode {
  const { contexts = [], current } = useSession().data ?? {};
  const start = contexts.find(({ name }) => name === current) ?? contexts[0];
  if (start) return <Navigate replace to={homeUrl(start.name, start.namespace)} />;
  return (
    <EmptyState title="Your kubeconfig has no contexts">
      Add one with kubectl, or start Kadastre with --sandbox.
    </EmptyState>
  );
}

export function ListRoute(): ReactNode {
  const { context, namespace } = usePlace();
  return (
    <ServedKind>
      {(resource) => (
        <>
          <PageTitle parts={[pluralTitle(resource), resource.namespaced ? namespace : undefined, context]} />
          <PrefetchEditor />
          <ListPage
            key={typeName(resource)}
            context={context}
            resource={resource}
            namespace={namespace}
            selectionActions={(refs) => (
              <>
                <SelectionMenu context={context} resource={resource} refs={refs} />
                <SelectionActions context={context} refs={refs} />
              </>
            )}
            actions={
              resource.verbs.includes('create') && (
                <PermittedButton asChild context={context} needs={needsToCreate(resource, namespace)}>
                  <Link to={createUrl(context, resource, namespace)}>
                    <Plus />
                    Create
                  </Link>
                </PermittedButton>
              )
            }
          />
        </>
      )}
    </ServedKind>
  );
}

/** The next click on a list opens an editor. Starting it is one long task, so that waits for a quiet second. */
function PrefetchEditor(): null {
  useEffect(() => {
    const left = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const wait = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => [ObjectPage, ManifestTab].forEach((each) => each.prefetch()), 1000);
    };
    for (const type of ['scroll', 'keydown'])
      addEventListener(type, wait, { capture: true, signal: left.signal });
    wait();
    return () => {
      left.abort();
      clearTimeout(timer);
    };
  }, []);
  return null;
}

export function CreateRoute(): ReactNode {
  const { context, namespace } = usePlace();
  return (
    <ServedKind>
      {(resource) => (
        <>
          <PageTitle parts={[`New ${resource.kind}`, context]} />
          <CreatePage key={typeName(resource)} context={context} resource={resource} namespace={namespace} />
        </>
      )}
    </ServedKind>
  );
}

export function ObjectRoute(): ReactNode {
  const { context, object } = usePlace();
  return object && <ObjectPage key={objectUrl(context, object)} context={context} objectRef={object} />;
}
