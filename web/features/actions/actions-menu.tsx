import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import type { ObjectRef } from '#core/api/common.ts';
import { findKind } from '#core/object/kind-names.ts';
import { useDiscovery } from '#web/api/discovery.ts';
import { ActionDialog } from '#web/shared/actions/action-dialog.tsx';
import { type ActionId, OFFERS } from '#web/shared/actions/offers.ts';
import { PermittedMenuItem } from '#web/shared/rights/write-button.tsx';
import { Button } from '#web/ui/button.tsx';
import { Menu } from '#web/ui/menu.tsx';

/** An action's dialog is open while the URL has its ID. One that the kind cannot take opens too, and says so. */
export function ActionsMenu({ context, objectRef }: { context: string; objectRef: ObjectRef }): ReactNode {
  const [params, setParams] = useSearchParams();
  const resource = findKind(useDiscovery(context).data?.resources ?? [], objectRef);
  const offers = OFFERS.filter(({ appliesTo }) => resource && appliesTo(resource));
  const open = OFFERS.find(({ id }) => params.has(id))?.id;

  /** The tab's own parameters stay. */
  function show(id?: ActionId): void {
    const others = [...params].filter(([key]) => key !== open);
    setParams(id ? [...others, [id, '']] : others, { replace: true });
  }

  return (
    <>
      {offers.length > 0 && (
        <Menu
          trigger={
            <Button>
              Actions
              <ChevronDown />
            </Button>
          }
        >
          {offers.map(({ id, label, needs }) => (
            <PermittedMenuItem
              key={id}
              context={context}
              needs={[needs(objectRef)]}
              onSelect={() => show(id)}
            >
              {label}…
            </PermittedMenuItem>
          ))}
        </Menu>
      )}
      {open && <ActionDialog action={open} context={context} objectRef={objectRef} onClose={() => show()} />}
    </>
  );
}
