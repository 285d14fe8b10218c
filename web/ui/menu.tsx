import { clsx } from 'clsx';
import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import floating from './floating.module.css';
import styles from './menu.module.css';

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={clsx(floating.panel, styles.menu)}
          align="end"
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  description?: ReactNode;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({ description, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={clsx(floating.item, styles.item)} {...rest}>
      <span className={styles.label}>{children}</span>
      {description && <span className={styles.description}>{description}</span>}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <DropdownMenu.Label className={styles.heading}>{children}</DropdownMenu.Label>;
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className={styles.separator} />;
}
