import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BULK_LIMIT } from '#core/api/bulk-terms.ts';
import type { Selected } from '#core/api/bulk.ts';
import type { Resource } from '#core/api/discovery.ts';
import { type ActionId, type Offer, OFFERS } from '#web/shared/actions/offers.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';
import { Menu, MenuItem } from '#web/ui/menu.tsx';
import { toast } from '#web/ui/toast.tsx';

const SelectionForm = lazyWhenIdle(async () => (await import('./selection-form.tsx')).SelectionForm);

export interface Chosen {
  action: ActionId | 'merge';
  refs: Selected[];
}

/** A list does not show whether its objects have containers, so an image is offered only beside another action. */
function offersFor(resource: Resource): Offer[] {
  const offers = OFFERS.filter(({ appliesTo }) => appliesTo(resource));
  return offers.some(({ id }) => id !== 'set-image') ? offers : [];
}

/** The changes that the objects selected in a list can take together. */
export function SelectionMenu({
  context,
  resource,
  refs,
}: {
  context: string;
  resource: Resource;
  refs: Selected[];
}): ReactNode {
  const [chosen, setChosen] = useState<Chosen>();
  // Kept here, so that it is still there after a review that was refused or cancelled.
  const [partial, setPartial] = useState('');
  const choose = (action: Chosen['action']): void =>
    refs.length > BULK_LIMIT
      ? toast(`Select at most ${BULK_LIMIT} objects to change at once.`, 'warn')
      : setChosen({ action, refs });
  return (
    <>
      {refs.length > 0 && resource.verbs.includes('patch') && (
        <Menu
          trigger={
            // Rights differ from object to object, so the review tells them.
            <PermittedButton context={context} needs={[]}>
              Change
              <ChevronDown />
            </PermittedButton>
          }
        >
          {offersFor(resource).map(({ id, label }) => (
            <MenuItem
              key={id}
              onSelect={() => choose(id)}
              description={id === 'rollback' && 'Each to its previous revision, past any restarts'}
            >
              {label}…
            </MenuItem>
          ))}
          <MenuItem
            onSelect={() => choose('merge')}
            description="Type part of a manifest, and merge it into each"
          >
            Edit fields…
          </MenuItem>
        </Menu>
      )}
      {chosen && (
        <SelectionForm
          context={context}
          {...chosen}
          partial={partial}
          onType={setPartial}
          onClose={() => setChosen(undefined)}
        />
      )}
    </>
  );
}
