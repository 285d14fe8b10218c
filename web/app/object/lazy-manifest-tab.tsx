import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';

export const ManifestTab = lazyWhenIdle(
  async () => (await import('#web/features/manifest/manifest-tab.tsx')).ManifestTab,
  <LoadingState label="Loading the editor…" />,
);
