import { UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { signOut } from '#web/api/page-user.ts';
import { useSession } from '#web/api/session.ts';
import { token } from '#web/api/token.ts';
import { Button } from '#web/ui/button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '#web/ui/menu.tsx';
import styles from './header.module.css';

export function UserMenu(): ReactNode {
  const user = useSession().data?.user;
  if (user === undefined) return null;
  const trigger = (
    <Button variant="ghost" className={styles.user} aria-label={`Signed in as ${user}`}>
      <UserRound />
      <span>{user.replace(/^system:serviceaccount:[^:]+:/, '')}</span>
    </Button>
  );
  const pasted = token() !== '';
  return (
    <Menu trigger={trigger}>
      <MenuLabel>
        Signed in as <b className={styles.fullName}>{user}</b>
      </MenuLabel>
      <MenuSeparator />
      <MenuItem
        onSelect={signOut}
        disabled={!pasted}
        description={
          pasted
            ? 'In every tab. Your drafts wait in this browser for you.'
            : 'A proxy signed you in, so sign out there.'
        }
      >
        Sign out
      </MenuItem>
    </Menu>
  );
}
