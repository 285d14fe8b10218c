import type { ReactNode } from 'react';
import type { Owner } from '#core/api/common.ts';
import { describeOwner, rawName } from '#core/managers/describe.ts';
import { colourOf, type Palette } from '#web/ui/owner-palette.ts';
import styles from './owners.module.css';

export function OwnerName({ owner, palette }: { owner: Owner; palette: Palette }): ReactNode {
  const { name } = describeOwner(owner);
  return (
    <span className={styles.name} style={{ color: colourOf(palette, name) }} title={rawName(owner)}>
      {name}
    </span>
  );
}
