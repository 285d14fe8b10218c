import { type ReactNode, useState } from 'react';
import { isFailure } from '#core/api/failure.ts';
import { useWrite } from '#web/shared/rights/use-write.ts';
import { ConfirmDialog } from '#web/ui/confirm-dialog.tsx';

/** What admission would have added to a write that was refused for it. */
export const sideEffectsOf = (error: unknown): string[] | undefined =>
  isFailure(error) ? error.details.sideEffects : undefined;

interface SideEffects {
  /** To show, and to send as `accept`. */
  shown: string[];
  /** Runs a write. If that is refused for a side effect, the effect joins those shown. */
  learnFrom: (write: unknown) => Promise<void>;
}

/** A pause or resume may write several objects, and each can have a side effect of its own. */
export function useSideEffects(foreseen: string[] = []): SideEffects {
  const [shown, show] = useState(foreseen);
  async function learnFrom(write: unknown): Promise<void> {
    try {
      await write;
    } catch (error) {
      show([...new Set([...shown, ...(sideEffectsOf(error) ?? [])])]);
      throw error;
    }
  }
  return { shown, learnFrom };
}

interface Options<Input, Result> {
  /** The button's own word, as "Extend". */
  verb: string;
  action: string;
  send: (input: Input, accept: string[]) => Promise<Result>;
  announce: (result: Result) => void;
}

interface AskingWrite<Input> {
  mutate: (input: Input) => void;
  isPending: boolean;
  /** Must be rendered. */
  question: ReactNode;
}

/** A write by one click, with no dialog of its own. It stops to ask if admission would add to it. */
export function useAskingWrite<Input = void, Result = unknown>({
  verb,
  send,
  ...options
}: Options<Input, Result>): AskingWrite<Input> {
  const write = useWrite({
    ...options,
    send: ({ input, accept }: { input: Input; accept: string[] }) => send(input, accept),
    showsFailure: (_, error) => !!sideEffectsOf(error),
  });
  const [sent, effects] = [write.variables, sideEffectsOf(write.error)];
  return {
    mutate: (input) => write.mutate({ input, accept: [] }),
    isPending: write.isPending,
    question: sent && effects && (
      <ConfirmDialog
        title="This write would change more"
        risky={`${verb} anyway`}
        onClose={write.reset}
        onConfirm={() => write.mutate({ ...sent, accept: [...sent.accept, ...effects] })}
      >
        {effects.join(' ')}
      </ConfirmDialog>
    ),
  };
}
