import { useMutation } from '@tanstack/react-query';
import { CircleDot, CircleStop } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '#web/api/call.ts';
import { Button } from '#web/ui/button.tsx';
import { toastFailure } from '#web/ui/toast.tsx';

interface Props {
  context: string;
  namespace: string;
  on: boolean;
  onDone: () => unknown;
}

/** Recording only reads the cluster, so this needs no right to write, and no yes in a protected context. */
export function RecordButton({ context, namespace, on, onDone }: Props): ReactNode {
  const { mutate, isPending } = useMutation({
    mutationFn: () => call(context, 'POST /timeline/recording', { body: { namespace, on: !on } }),
    onError: (error) => toastFailure(error),
    onSettled: () => onDone(),
  });
  return (
    <Button
      variant={on ? undefined : 'primary'}
      aria-disabled={isPending}
      onClick={() => isPending || mutate()}
    >
      {on ? <CircleStop /> : <CircleDot />}
      {on ? 'Stop recording' : 'Record'}
    </Button>
  );
}
