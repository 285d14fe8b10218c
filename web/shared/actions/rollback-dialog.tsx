import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { isOnlyRestart, lastUnlike } from '#core/actions/revisions.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import type { Revision } from '#core/api/actions.ts';
import { pathId, shortPath } from '#core/fields/path.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { call } from '#web/api/call.ts';
import { objectKey } from '#web/api/object.ts';
import { Card } from '#web/shared/editing/card.tsx';
import { Badge } from '#web/ui/badge.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Time } from '#web/ui/time.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import { ActionForm, type ActionProps } from './action-form.tsx';
import styles from './actions.module.css';

const CHANGES_NAMED = 3;

/** One line for a change: "memory: 512Mi → 256Mi". A larger value is shown once its revision is chosen. */
function brief({ path, before, after }: Revision['changes'][number]): string {
  const name = shortPath(path);
  if (after === undefined) return `Removes ${name}`;
  if (typeof after === 'object' || typeof before === 'object')
    return `${before ? 'Changes' : 'Adds'} ${name}`;
  return `${name}: ${before ?? 'not set'} → ${after}`;
}

function Effect({ revision, isChosen }: { revision: Revision; isChosen: boolean }): ReactNode {
  if (revision.current) return <code>{revision.images.map(({ image }) => image).join(', ')}</code>;
  if (isOnlyRestart(revision)) return <p className={styles.muted}>The same as now, but for a restart.</p>;
  const changes = revision.changes.filter((change) => !isRestartMark(change));
  if (isChosen) {
    return changes.map(({ path, before, after }) => (
      <Card key={pathId(path)} path={path}>
        <ValueDiff before={before} after={after} />
      </Card>
    ));
  }
  return (
    <ul className={styles.brief}>
      {changes.slice(0, CHANGES_NAMED).map((change) => (
        <li key={pathId(change.path)}>{brief(change)}</li>
      ))}
      {changes.length > CHANGES_NAMED && <li>and {changes.length - CHANGES_NAMED} more</li>}
    </ul>
  );
}

export function RollbackDialog(props: ActionProps): ReactNode {
  const { context, objectRef } = props;
  const { data, error } = useQuery({
    queryKey: [...objectKey(context, objectRef), 'revisions'],
    queryFn: ({ signal }) => call(context, 'GET /object/revisions', { query: objectRef, signal }),
    gcTime: 0,
  });
  const { revisions = [], obstacle } = data ?? {};
  const earlier = revisions.filter(({ current }) => !current);

  // A choice is kept by its record's name, which stays when a revision is renumbered.
  const [name, choose] = useState<string>();
  const suggested = lastUnlike(earlier) ?? earlier[0];
  if (name === undefined && suggested) choose(suggested.ref.name);
  const chosen = earlier.find(({ ref }) => ref.name === name);
  const change = chosen && !obstacle ? { rollback: chosen.revision } : undefined;
  const label = chosen ? `Review revision ${chosen.revision}…` : 'Review…';

  return (
    <ActionForm {...props} title="Roll back" steps={[{ label, change }]} error={error}>
      {data && (
        <>
          {obstacle ? (
            <Notice tone="warn">{obstacle}</Notice>
          ) : earlier.length === 0 ? (
            <Notice>The cluster keeps no earlier revision of it.</Notice>
          ) : (
            <p className={styles.muted}>Under each revision is what a rollback to it changes.</p>
          )}
          <div role="radiogroup" aria-label="Revision" className={styles.revisions}>
            {revisions.map((each) => (
              <div key={each.ref.name} className={styles.revision}>
                <label>
                  <input
                    ref={each === suggested ? focus : undefined}
                    type="radio"
                    name="revision"
                    disabled={each.current}
                    checked={each === chosen}
                    onChange={() => choose(each.ref.name)}
                  />
                  <strong>Revision {each.revision}</strong>
                  {each.current && <Badge>Current</Badge>}
                  <span className={styles.muted}>
                    {each.manager &&
                      `by ${describeOwner({ manager: each.manager, operation: 'Update' }).name}, `}
                    {each.time && (
                      <>
                        first rolled out <Time value={each.time} />
                      </>
                    )}
                  </span>
                </label>
                {each.cause && <p>{each.cause}</p>}
                <Effect revision={each} isChosen={each === chosen} />
              </div>
            ))}
          </div>
        </>
      )}
    </ActionForm>
  );
}

const focus = (input: HTMLInputElement | null): void => input?.focus();
