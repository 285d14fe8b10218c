import { type ComponentType, lazy, type ReactNode, Suspense, useState } from 'react';

export interface LazyComponent<Props> {
  (props: Props): ReactNode;
  /** Loads the code once the browser has nothing else to do. */
  prefetch(): void;
}

/** Like `lazy`, but a prefetched component renders at once, where Suspense would hold it back for 300 ms. */
export function lazyWhenIdle<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  fallback: ReactNode,
): LazyComponent<Props> {
  let loaded: ComponentType<Props> | undefined;
  const remember = async (): Promise<{ default: ComponentType<Props> }> => ({
    default: (loaded = await load()),
  });
  const Pending = lazy(remember);

  function Component(props: Props): ReactNode {
    const [Shown] = useState<ComponentType<Props>>(() => loaded ?? Pending);
    return (
      <Suspense fallback={fallback}>
        <Shown {...props} />
      </Suspense>
    );
  }
  // A failure shows when the component is needed. Safari has no idle callback.
  Component.prefetch = (): void =>
    void (window.requestIdleCallback ?? setTimeout)(() => void remember().catch(() => {}));
  return Component;
}
