import { useEffect, useRef, useState } from 'react';
import type { BundleEvent } from '#core/api/bundle.ts';
import { NO_PROGRESS, type Progress, withBundleEvent } from '#core/bundle/progress.ts';
import { toastFailure } from '#web/ui/toast.tsx';

export interface RunState<Input> {
  input: Input;
  progress: Progress;
  running: boolean;
  error?: Error;
}

interface Runner<Input> {
  run?: RunState<Input>;
  start: (input: Input) => void;
  stop: () => void;
}

const LEFT = 'left';

const stopped = ({ dryRun }: { dryRun: boolean }): Error =>
  new Error(
    dryRun
      ? 'Stopped before the plan was complete. Nothing was written.'
      : 'Stopped. A write that was under way may have landed. Running it again finishes the job.',
  );

/** The latest run of a bundle route. Starting another stops it, and so does leaving the page. */
export function useRun<Input extends { dryRun: boolean }>(
  events: (input: Input, signal: AbortSignal) => AsyncIterable<BundleEvent>,
): Runner<Input> {
  const [run, setRun] = useState<RunState<Input>>();
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(LEFT), []);

  async function follow(input: Input, stopper: AbortController): Promise<void> {
    let progress = NO_PROGRESS;
    const show = (running: boolean, error?: Error): void => {
      if (current.current === stopper) setRun({ input, progress, running, error });
    };
    show(true);
    try {
      for await (const event of events(input, stopper.signal)) {
        progress = withBundleEvent(progress, event);
        show(true);
      }
      if (!progress.done) throw stopped(input);
      show(false);
    } catch (error) {
      show(false, stopper.signal.aborted ? stopped(input) : (error as Error));
      if (stopper.signal.reason === LEFT && !input.dryRun) toastFailure(stopped(input));
    }
  }

  return {
    run,
    start(input) {
      current.current?.abort();
      current.current = new AbortController();
      void follow(input, current.current);
    },
    stop: () => current.current?.abort(),
  };
}
