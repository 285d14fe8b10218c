import type { ReactNode } from 'react';
import type { Owner } from '#core/api/common.ts';
import { describeOwner, rawName } from '#core/managers/describe.ts';
import { LongName } from '#web/ui/long-name.tsx';
import { colourOf } from '#web/ui/owner-colour.ts';
import styles from './owners.module.css';

export function OwnerName({ owner }: { owner: Owner }): ReactNode {
  const { name } = describeOwner(owner);
  return (
    <span className={styles.name} style={{ color: colourOf(name) }}>
      <LongName title={rawName(owner)}>{name}</LongName>
    </span>
  );
}
