import { useEffect, useEffectEvent, useRef } from 'react';

/**
 * Calls `refresh` once for each `version` that a topic reports. It waits for a read in flight, because
 * cancelling it would leave a busy object with no read ever finished.
 */
export function useRefresh(version: unknown, reading: boolean, refresh: () => unknown): void {
  const handled = useRef<unknown>(undefined);
  const run = useEffectEvent(refresh);
  useEffect(() => {
    if (reading || version === undefined || version === handled.current) return;
    handled.current = version;
    run();
  }, [version, reading]);
}
