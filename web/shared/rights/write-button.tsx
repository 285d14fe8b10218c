import type { ComponentProps, ReactNode } from 'react';
import type { Right } from '#core/api/access.ts';
import { usePermission } from '#web/api/permission.ts';
import { Button } from '#web/ui/button.tsx';
import { MenuItem } from '#web/ui/menu.tsx';
import { Tooltip } from '#web/ui/tooltip.tsx';
import { useConfirmation } from './use-confirmation.tsx';

interface Rights {
  context: string;
  needs: readonly Right[];
}

type PermittedProps = Rights &
  ComponentProps<typeof Button> & { /** The tooltip while it is on. */ hint?: ReactNode };

/** Opens a form that leads to a write. It is off, and says why, when the user could not finish. */
export function PermittedButton({ context, needs, hint, ...rest }: PermittedProps): ReactNode {
  const { refusal } = usePermission(context, needs);
  // Not `disabled`: that would hide the tooltip that says why.
  const off = refusal !== undefined || rest['aria-disabled'] === true;
  return (
    <Tooltip content={refusal ?? hint}>
      <Button {...rest} aria-disabled={off} />
    </Tooltip>
  );
}

interface WriteProps extends Omit<PermittedProps, 'onClick'> {
  /** What a protected context asks about: "Delete Pod shop/web". */
  action: string;
  onWrite: () => void;
}

/** A button that changes a cluster, and asks first if that is protected. */
export function WriteButton({ action, onWrite, ...rest }: WriteProps): ReactNode {
  const { confirm, dialog } = useConfirmation(rest.context);
  return (
    <>
      <PermittedButton
        {...rest}
        onClick={(event) => {
          // As a form's submit button, it would otherwise send the form unconfirmed.
          event.preventDefault();
          confirm(action, onWrite);
        }}
      />
      {dialog}
    </>
  );
}

/** A menu is gone once an item is chosen, so its owner confirms the write with `useConfirmation`. */
export function PermittedMenuItem({
  context,
  needs,
  description,
  disabled,
  ...rest
}: Rights & ComponentProps<typeof MenuItem>): ReactNode {
  const { refusal } = usePermission(context, needs);
  return (
    <MenuItem {...rest} disabled={disabled || refusal !== undefined} description={refusal ?? description} />
  );
}
