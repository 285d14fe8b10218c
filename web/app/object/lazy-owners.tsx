import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';

export const OwnersTab = lazyWhenIdle(
  async () => (await import('#web/features/owners/owners-tab.tsx')).OwnersTab,
  <LoadingState />,
);

export const GoneVersions = lazyWhenIdle(
  async () => (await import('#web/features/owners/gone-versions.tsx')).GoneVersions,
  null,
);
