import { FlaskConical, Lock, Moon, ShieldAlert, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { BASE_PATH } from '#web/api/base.ts';
import { homeUrl, pageUrl } from '#web/api/links.ts';
import { useContextInfo } from '#web/api/session.ts';
import { useConnection } from '#web/api/socket.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { toggleTheme, useTheme } from '#web/ui/theme.ts';
import { Tooltip } from '#web/ui/tooltip.tsx';
import { UserMenu } from './header-user.tsx';
import styles from './header.module.css';
import { PaletteButton } from './palette-button.tsx';
import { ContextPicker, NamespacePicker } from './pickers.tsx';
import { SidebarButton } from './sidebar.tsx';
import type { Place } from '#web/app/place.ts';

const CONNECTIONS = {
  live: 'Live',
  interrupted: 'Not live',
  connecting: 'Connecting…',
  offline: 'Offline',
  'signed-out': 'Signed out',
};

export function Header({ place }: { place: Place }): ReactNode {
  const { sandbox, readOnly, protected: isProtected } = useContextInfo(place.context);
  const connection = useConnection();
  const dark = useTheme() === 'dark';
  const themeLabel = `Switch to the ${dark ? 'light' : 'dark'} theme`;
  return (
    <header className={styles.header} data-protected={isProtected}>
      <SidebarButton place={place} className={styles.menu} />
      <Link className={styles.brand} to={homeUrl(place.context, place.namespace)}>
        <img src={`${BASE_PATH}favicon.svg`} alt="" width={16} height={16} />
        Kadastre
      </Link>
      <ContextPicker place={place} />
      <NamespacePicker place={place} />
      <PaletteButton place={place} />
      <span className={styles.gap} />
      {sandbox && (
        <Tooltip content="A real control plane on this machine, with simulated nodes. Nothing here reaches your clusters.">
          <Badge className={styles.spare}>
            <FlaskConical />
            Sandbox
          </Badge>
        </Tooltip>
      )}
      {isProtected && (
        <Tooltip content="The config file protects this context, so each write asks first.">
          <Badge tone="bad">
            <ShieldAlert />
            Protected
          </Badge>
        </Tooltip>
      )}
      {readOnly && (
        <Tooltip content="Kadastre writes nothing to this context, because of --read-only or the config file.">
          <Badge tone="warn">
            <Lock />
            Read-only
          </Badge>
        </Tooltip>
      )}
      <output className={styles.connection} data-state={connection}>
        {CONNECTIONS[connection]}
      </output>
      <Button asChild className={styles.spare}>
        <Link to={pageUrl(place.context, 'apply', place.namespace)}>Apply manifests</Link>
      </Button>
      <Tooltip content={themeLabel}>
        <Button
          className={styles.spare}
          variant="ghost"
          iconOnly
          aria-label={themeLabel}
          onClick={toggleTheme}
        >
          {dark ? <Sun /> : <Moon />}
        </Button>
      </Tooltip>
      <UserMenu />
    </header>
  );
}
