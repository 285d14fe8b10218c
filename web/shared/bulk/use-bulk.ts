import { useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { isTrouble } from '#core/api/bulk-terms.ts';
import type { BulkEvent, Outcome, Selected, Summary } from '#core/api/bulk.ts';
import { Failure } from '#core/api/failure.ts';
import { tally } from '#core/bulk/tally.ts';
import { describeRef } from '#core/object/identity.ts';
import { call } from '#web/api/call.ts';
import { announceWrite } from '#web/api/writes.ts';
import { leavesDoubt, useWrite } from '#web/shared/rights/use-write.ts';
import { toast, toastWarnings } from '#web/ui/toast.tsx';

/** By `describeRef` of the object. */
export type Outcomes = ReadonlyMap<string, Outcome>;

const AWAIT_SOURCE_MS = 3000;
const NAMED_IN_A_TOAST = 3;

async function follow(
  events: AsyncIterable<BulkEvent>,
  onOutcome: (outcome: Outcome) => unknown,
): Promise<Summary> {
  for await (const event of events) {
    if (event.type === 'done') return event;
    await onOutcome(event);
  }
  throw new Failure('unavailable', 'The reply broke off.');
}

export interface Preview {
  data?: Summary & { outcomes: Outcomes };
  error: Error | null;
  /** How many objects have been checked so far. */
  checked: number;
}

/** A dry run, made once for each `round`: what was agreed to must not change by itself, save for a forecast that waits for Git. */
export function useBulkPreview(
  send: (signal: AbortSignal) => AsyncIterable<BulkEvent>,
  { round = 0, enabled }: { round?: number; enabled: boolean },
): Preview {
  const [checked, setChecked] = useState(0);
  const { data, error } = useQuery({
    queryKey: ['bulk', useId(), round],
    async queryFn({ signal }) {
      const outcomes = new Map<string, Outcome>();
      const summary = await follow(send(signal), (outcome) =>
        setChecked(outcomes.set(describeRef(outcome.ref), outcome).size),
      );
      return { ...summary, outcomes };
    },
    enabled,
    refetchInterval: ({ state }) =>
      [...(state.data?.outcomes.values() ?? [])].some(({ result }) =>
        result?.changes.some(({ forecast }) => forecast.provisional),
      ) && AWAIT_SOURCE_MS,
    staleTime: Infinity,
    gcTime: 0,
  });
  return { data, error, checked };
}

interface Run {
  objects: Selected[];
  /** `id` goes into the request, so that the run can be stopped. */
  send: (id: string) => AsyncIterable<BulkEvent>;
  /** Sees each outcome first, even if the user has left. */
  receive?: (outcome: Outcome) => Promise<Outcome>;
}

export interface BulkWrite {
  start: (run: Run) => void;
  isPending: boolean;
  /** Has the server start no further object. Absent when there is nothing left to stop. */
  stop?: () => void;
  /** The last of each object, from every run so far. */
  outcomes: Outcomes;
  warnings: string[];
  /** Why the last run was refused as a whole. */
  error?: Error;
}

/** Runs to its end wherever the user goes in the app. `done` is as "Paused". */
export function useBulkWrite(context: string, action: string, done: string): BulkWrite {
  const [outcomes, setOutcomes] = useState<Outcomes>(new Map());
  const [stoppable, setStoppable] = useState<string>();

  async function stop(id: string): Promise<void> {
    try {
      const { stopping } = await call(context, 'POST /objects/stop', { body: { id } });
      if (stopping) setStoppable(undefined);
      else toast('The run was not stopped: it has not begun yet, or is over.', 'warn');
    } catch (error) {
      toast(`The run was not stopped. ${(error as Error).message}`, 'bad');
    }
  }

  async function carryOut({ objects, send, receive }: Run): Promise<{ all: Outcome[]; warnings: string[] }> {
    const told = new Map<string, Outcome>();
    const names = new Set(objects.map(describeRef));
    const earlier = [...outcomes].filter(([name]) => !names.has(name));
    const show = (): void => setOutcomes(new Map([...earlier, ...told]));
    const id = crypto.randomUUID();
    setStoppable(id);
    show();
    try {
      const { warnings } = await follow(send(id), async (outcome) => {
        told.set(describeRef(outcome.ref), (await receive?.(outcome)) ?? outcome);
        show();
      });
      return { all: [...told.values()], warnings };
    } catch (error) {
      if (told.size === 0 && !leavesDoubt(error)) throw error;
      const message = 'No result arrived. It may or may not have been written: look before you try again.';
      for (const { apiVersion, kind, namespace, name } of objects) {
        const ref = { apiVersion, kind, namespace, name };
        if (!told.has(describeRef(ref))) told.set(describeRef(ref), { ref, status: 'unconfirmed', message });
      }
      show();
      return { all: [...told.values()], warnings: [(error as Error).message] };
    } finally {
      setStoppable(undefined);
      // The stream announces its start, when most objects are yet to be written.
      announceWrite(context, 'POST /objects', {});
    }
  }

  const { mutate, isPending, data, error } = useWrite({
    action: `${action} in ${context}`,
    send: carryOut,
    announce({ all, warnings }, away) {
      if (!away) return;
      const troubled = all.filter(isTrouble).map(({ ref }) => describeRef(ref));
      const more = troubled.length > NAMED_IN_A_TOAST ? ' and more' : '';
      const names =
        troubled.length > 0 ? ` Look at ${troubled.slice(0, NAMED_IN_A_TOAST).join(', ')}${more}.` : '';
      toast(`${context}: ${tally(done, all, all.length)}${names}`, names ? 'bad' : 'good');
      toastWarnings({ warnings });
    },
    showsFailure: () => true,
  });
  return {
    start: mutate,
    isPending,
    stop: stoppable ? () => void stop(stoppable) : undefined,
    outcomes,
    warnings: data?.warnings ?? [],
    error,
  };
}
