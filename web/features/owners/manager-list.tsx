import type { ReactNode } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import type { Holding, RepairRequest } from '#core/api/ownership.ts';
import { ownerId, ownerOf } from '#core/fields/entries.ts';
import { versionOf } from '#core/fields/other-versions.ts';
import { describePath, type FieldPath, pathId } from '#core/fields/path.ts';
import { describeOwner, rawName } from '#core/managers/describe.ts';
import { countOf } from '#core/words.ts';
import { PermittedButton } from '#web/shared/rights/write-button.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Time } from '#web/ui/time.tsx';
import { OwnerName } from './owner-name.tsx';
import styles from './owners.module.css';

const MAX_UNMATCHED = 50;

interface Props {
  context: string;
  objectRef: ObjectRef;
  holdings: Holding[];
  onRepair: (request: Partial<RepairRequest>) => void;
}

/** `heldAt` is the entry's API version, if the object is open at another. */
function Unmatched({ paths, heldAt }: { paths: FieldPath[]; heldAt?: string }): ReactNode {
  return (
    <details>
      <summary>
        {heldAt
          ? `${countOf(paths.length, 'field')} held at ${versionOf(heldAt)}, not matched in this version`
          : `${paths.length === 1 ? '1 claim matches' : `${paths.length} claims match`} no field`}
      </summary>
      {paths.slice(0, MAX_UNMATCHED).map((path) => (
        <p key={pathId(path)}>
          <code>{describePath(path)}</code>
        </p>
      ))}
      {paths.length > MAX_UNMATCHED && <p>The rest are in the raw entries.</p>}
    </details>
  );
}

export function ManagerList({ context, objectRef, holdings, onRepair }: Props): ReactNode {
  return (
    <section>
      <h2>Managers</h2>
      <p className={styles.muted}>
        Each shows its last write. That time is the manager’s, not the field’s: a field may be much older.
      </p>
      <ul className={styles.list} aria-label="Managers">
        {holdings.map((holding) => {
          const { apiVersion, gone, alone, shared, time, unmatched } = holding;
          return (
            <li key={ownerId(holding) + apiVersion}>
              <div>
                <h3>
                  <OwnerName owner={holding} />
                  {gone && <Badge tone="warn">No longer served</Badge>}
                </h3>
                <p>{describeOwner(holding).about}</p>
                <p className={styles.muted}>
                  <code>
                    {rawName(holding)} · {apiVersion}
                  </code>
                </p>
                {unmatched.length > 0 && (
                  <Unmatched
                    paths={unmatched}
                    heldAt={gone || apiVersion === objectRef.apiVersion ? undefined : apiVersion}
                  />
                )}
              </div>
              <div className={styles.facts}>
                <p>
                  {alone.toLocaleString('en')} alone · {shared.toLocaleString('en')} shared
                </p>
                <p className={styles.muted}>
                  {time ? (
                    <>
                      wrote <Time value={time} />
                    </>
                  ) : (
                    'no time recorded'
                  )}
                </p>
              </div>
              <PermittedButton
                size="small"
                context={context}
                needs={[{ ...objectRef, verb: 'patch' }]}
                aria-label={`Repair ${rawName(holding)}`}
                onClick={() => onRepair({ from: { ...ownerOf(holding), apiVersion } })}
              >
                Repair…
              </PermittedButton>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
