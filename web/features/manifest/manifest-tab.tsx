import { lazy, type ReactNode, Suspense } from 'react';
import { objectUrl } from '#web/api/links.ts';
import { LoadingState } from '#web/ui/state.tsx';
import type { ManifestProps } from './manifest-editor.tsx';

const ManifestEditor = lazy(() => import('./manifest-editor.tsx'));

export function ManifestTab(props: ManifestProps): ReactNode {
  return (
    <Suspense fallback={<LoadingState label="Loading the editor…" />}>
      <ManifestEditor key={objectUrl(props.context, props.objectRef)} {...props} />
    </Suspense>
  );
}
