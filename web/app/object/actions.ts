import type { ComponentType } from 'react';
import type { Right } from '#core/api/access.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { DeleteButton } from '#web/features/delete/delete-button.tsx';
import { PauseButton } from '#web/features/pause/pause-button.tsx';

export interface ObjectAction {
  id: string;
  /** Renders nothing for an object that the action does not apply to. */
  Button: ComponentType<{ context: string; objectRef: ObjectRef }>;
  /** Offers it in the palette to a user who has this right. Choosing it adds `?id` to the URL, which opens the button's dialog. */
  palette?: { label: (ref: ObjectRef) => string; verb: Right['verb'] };
}

/** What can be done to an object, in the order of the buttons. The page's header and the palette both read this. */
export const OBJECT_ACTIONS: ObjectAction[] = [
  { id: 'pause', Button: PauseButton },
  { id: 'delete', Button: DeleteButton, palette: { label: ({ name }) => `Delete ${name}…`, verb: 'delete' } },
];
