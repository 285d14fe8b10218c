import { useEffect, useEffectEvent, useId, useState } from 'react';
import { useLocation } from 'react-router';
import { isFailure } from '#core/api/failure.ts';
import { toast } from '#web/ui/toast.tsx';

type Attempt<Input, Result> =
  | { status: 'idle'; variables?: undefined; data?: undefined; error?: undefined }
  | { status: 'pending'; variables: Input; data?: undefined; error?: undefined }
  | { status: 'success'; variables: Input; data: Result; error?: undefined }
  | { status: 'error'; variables: Input; data?: undefined; error: Error };

export type Write<Input, Result> = Attempt<Input, Result> & {
  isPending: boolean;
  /** Does nothing while the last write is under way. */
  mutate: (input: Input) => void;
  reset: () => void;
};

interface Options<Input, Result> {
  /** Follows "Could not", as "delete Pod shop/web from prod". */
  action: string;
  /** With a key, a screen that the user comes back to takes up the write, or the outcome that they missed. */
  key?: string;
  /** Runs to its end wherever the user goes. */
  send: (input: Input) => Promise<Result>;
  /** Tells of a success, wherever the user is. */
  announce?: (result: Result, away: boolean) => void;
  /** What the screen does after a success, such as closing. Not called while the user is away from it. */
  onSuccess?: (result: Result) => void;
  /** Whether the screen shows `error` itself. Any other failure is a toast. */
  showsFailure?: (input: Input, error: Error) => boolean;
}

type AnyAttempt = Attempt<unknown, unknown>;

interface Screen {
  /** Says whether a failure can be seen there. */
  show: (attempt: AnyAttempt) => boolean;
  succeed: (result: unknown) => void;
}

const IDLE = { status: 'idle' } as const;

/** The writes that are under way, and those that ended with no screen to show them. */
const open = new Map<string, AnyAttempt>();
const screens = new Map<string, Screen>();

function subscribe(key: string, screen: Screen): () => void {
  screens.set(key, screen);
  const missed = open.get(key);
  if (missed) screen.show(missed);
  return () => screens.delete(key);
}

export const isWriting = (key: string): boolean => open.get(key)?.status === 'pending';

/** What was sent by a write that is under way, or that failed unseen. */
export function unfinishedInput<Input>(key: string): Input | undefined {
  const attempt = open.get(key) as Attempt<Input, unknown> | undefined;
  return attempt?.status === 'success' ? undefined : attempt?.variables;
}

// A closed tab is the one place that an outcome cannot reach.
addEventListener('beforeunload', (event) => {
  if ([...open.keys()].some(isWriting)) event.preventDefault();
});

/** Whether a write that failed like this may still have landed. */
export const leavesDoubt = (error: unknown): boolean =>
  !isFailure(error) || isFailure(error, 'unavailable', 'internal');

/** Every write from the page: it is sent once, and its outcome reaches the user wherever they are by then. */
export function useWrite<Input = void, Result = unknown>(
  options: Options<Input, Result>,
): Write<Input, Result> {
  const { action, send, announce, onSuccess, showsFailure } = options;
  const ownKey = useId();
  const key = options.key ?? ownKey;
  const { pathname, search } = useLocation();
  const [attempt, setAttempt] = useState<Attempt<Input, Result>>(IDLE);

  const show = useEffectEvent((shown: AnyAttempt): boolean => {
    const own = shown as Attempt<Input, Result>;
    setAttempt(own);
    if (own.status !== 'pending') open.delete(key);
    return own.status === 'error' && !!showsFailure?.(own.variables, own.error);
  });
  const succeed = useEffectEvent((result: unknown) => onSuccess?.(result as Result));
  useEffect(
    () => subscribe(key, { show: (shown) => show(shown), succeed: (result) => succeed(result) }),
    [key],
  );

  function publish(next: Attempt<Input, Result>): boolean {
    if (options.key || next.status === 'pending') open.set(key, next);
    else open.delete(key);
    return screens.get(key)?.show(next) ?? false;
  }

  function mutate(variables: Input): void {
    if (isWriting(key)) return;
    const origin = location.pathname;
    const hasLeft = (): boolean => location.pathname !== origin;
    publish({ status: 'pending', variables });
    send(variables).then(
      (data) => {
        publish({ status: 'success', variables, data });
        announce?.(data, hasLeft() || !screens.has(key));
        screens.get(key)?.succeed(data);
      },
      (error: Error) => {
        if (publish({ status: 'error', variables, error }) && !hasLeft()) return;
        const lead = leavesDoubt(error)
          ? `The request to ${action} was not confirmed`
          : `Could not ${action}`;
        const back = hasLeft() ? { label: 'Go back', to: pathname + search } : undefined;
        toast(`${lead}. ${error.message}`, 'bad', back);
      },
    );
  }

  return { ...attempt, isPending: attempt.status === 'pending', mutate, reset: () => setAttempt(IDLE) };
}
