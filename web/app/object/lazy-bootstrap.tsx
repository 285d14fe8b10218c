import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';

export const BootstrapTab = lazyWhenIdle(
  async () => (await import('#web/features/bootstrap/bootstrap-tab.tsx')).BootstrapTab,
  <LoadingState />,
);
