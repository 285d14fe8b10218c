import type { ComponentProps, ReactNode } from 'react';
import { Dialog } from '#web/ui/dialog.tsx';

/** A dialog that ends in a write. It covers the header, so it names the cluster beside its buttons. */
export function WriteDialog({
  context,
  ...rest
}: ComponentProps<typeof Dialog> & { context: string }): ReactNode {
  return <Dialog {...rest} note={<WritesTo context={context} />} />;
}

export function WritesTo({ context }: { context: string }): ReactNode {
  return (
    <>
      Writes to <strong>{context}</strong>.
    </>
  );
}
