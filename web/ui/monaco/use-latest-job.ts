import { useCallback, useRef } from 'react';

type Schedule = (delayMs: number, job: (signal: AbortSignal) => Promise<void>) => () => void;

/** Runs one job at a time and skips those cancelled while waiting, so that typing leaves no backlog. */
export function useLatestJob(): Schedule {
  const queue = useRef(Promise.resolve());
  return useCallback((delayMs, job) => {
    const controller = new AbortController();
    const { signal } = controller;
    setTimeout(() => {
      queue.current = queue.current.then(() => (signal.aborted ? undefined : job(signal))).catch(reportError);
    }, delayMs);
    return () => controller.abort();
  }, []);
}
