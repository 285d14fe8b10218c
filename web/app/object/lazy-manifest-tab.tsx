import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { LoadingState } from '#web/ui/state.tsx';

export const ManifestTab = lazyWhenIdle(
  async () => {
    const [, tab] = await Promise.all([
      import('#web/ui/monaco/base.ts'),
      import('#web/features/manifest/manifest-tab.tsx'),
    ]);
    return tab.ManifestTab;
  },
  <LoadingState label="Loading the editor…" />,
);
