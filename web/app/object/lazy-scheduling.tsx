import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';

export const SchedulingTab = lazyWhenIdle(
  async () => (await import('#web/features/scheduling/scheduling-tab.tsx')).SchedulingTab,
  <LoadingState />,
);

export const TaintsTab = lazyWhenIdle(
  async () => (await import('#web/features/scheduling/taints-tab.tsx')).TaintsTab,
  <LoadingState />,
);
