import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

export interface LazyComponent<Props> {
  (props: Props): ReactNode;
  /** Loads the code once the browser has nothing else to do. */
  prefetch(): void;
}

/** Like `lazy`, but it renders as soon as its code is there, where Suspense would hold it back for 300 ms. */
export function lazyWhenIdle<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  fallback: ReactNode | ((props: Props) => ReactNode) = null,
): LazyComponent<Props> {
  let loaded: ComponentType<Props> | undefined;
  const remember = async (): Promise<ComponentType<Props>> => (loaded ??= await load());

  function Component(props: Props): ReactNode {
    const [{ Shown, error }, setOutcome] = useState<{ Shown?: ComponentType<Props>; error?: Error }>({
      Shown: loaded,
    });
    useEffect(() => {
      if (Shown) return;
      remember().then(
        (component) => setOutcome({ Shown: component }),
        (failure: Error) => setOutcome({ error: failure }),
      );
    }, [Shown]);
    if (error) throw error;
    if (Shown) return <Shown {...props} />;
    return typeof fallback === 'function' ? fallback(props) : fallback;
  }
  // A failure shows when the component is needed. Safari has no idle callback.
  Component.prefetch = (): void =>
    void (window.requestIdleCallback ?? setTimeout)(() => void remember().catch(() => {}));
  return Component;
}
