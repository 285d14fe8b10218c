import { Dialog as Primitive } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { isRepeatedClick } from './button.tsx';
import styles from './dialog.module.css';
import { rescueFocus } from './keep-focus.ts';

interface DialogProps {
  title: string;
  /** Buttons, the safe one first. */
  actions?: ReactNode;
  /** A few words beside the buttons. */
  note?: ReactNode;
  /** For content that brings its own layout. Only screen readers get the title. */
  bare?: boolean;
  /** At the window's left edge, from top to bottom. */
  drawer?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, actions, note, bare, drawer, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay
          className={styles.backdrop}
          onClick={(event) => isRepeatedClick(event) || onClose()}
        />
        <Primitive.Content
          className={styles.dialog}
          data-drawer={drawer}
          aria-describedby={undefined}
          // The backdrop closes it, so that a double click on its opener does not.
          onPointerDownOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
            rescueFocus();
          }}
        >
          <Primitive.Title className={styles.title} hidden={bare}>
            {title}
          </Primitive.Title>
          {bare ? children : <div className={styles.body}>{children}</div>}
          {actions && (
            <div className={styles.actions}>
              {note && <p className={styles.note}>{note}</p>}
              {actions}
            </div>
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
