import type { ComponentType } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { ActionsMenu } from '#web/features/actions/actions-menu.tsx';
import { DeleteButton } from '#web/features/delete/delete-button.tsx';
import { type Offer, OFFERS } from '#web/shared/actions/offers.ts';
import { lazyWhenIdle } from '#web/ui/lazy-when-idle.tsx';

// It brings all that is known of the reconcilers, which the palette does not need.
const PauseButton = lazyWhenIdle(
  async () => (await import('#web/features/pause/pause-button.tsx')).PauseButton,
);

export interface ObjectAction {
  id: string;
  /** Renders nothing for an object that the action does not apply to. */
  Button: ComponentType<{ context: string; objectRef: ObjectRef }>;
  /** Each is in the palette for a user who has its right. Choosing it adds `?id` to the URL, which opens its dialog. */
  palette?: Offer<string>[];
}

/** What can be done to an object, in the order of the buttons. The page's header and the palette both read this. */
export const OBJECT_ACTIONS: ObjectAction[] = [
  { id: 'pause', Button: PauseButton },
  { id: 'actions', Button: ActionsMenu, palette: OFFERS },
  {
    id: 'delete',
    Button: DeleteButton,
    palette: [
      {
        id: 'delete',
        label: 'Delete',
        appliesTo: ({ verbs }) => verbs.includes('delete'),
        needs: (ref) => ({ ...ref, verb: 'delete' }),
      },
    ],
  },
];
