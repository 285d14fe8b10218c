import type { ReactNode } from 'react';
import type { CommitChange } from '#core/api/commit.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { describePath, shortPath } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';
import { repositoryKey } from '#core/source/url.ts';
import { useSourceStatus } from '#web/api/source.ts';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { useFirst } from '#web/ui/use-first.tsx';
import { ValueDiff } from '#web/ui/value-diff.tsx';
import styles from './commit.module.css';
import type { Fix } from './open-commit.tsx';
import { type Committing, isAbout } from './use-commit.ts';

interface Props {
  committing: Committing;
  /** Whether what is not ticked will be removed at the resume. */
  removesRest: boolean;
}

function ChangeRow({ committing, removesRest, change }: Props & { change: CommitChange }): ReactNode {
  const { preview, current, isChosen, choose, push } = committing;
  const { ref, id, path, before, after, reordered, manual } = change;
  const chosen = isChosen(change);
  const unplaced = current && preview?.unplaced.filter(isAbout(ref)).find((each) => each.id === id);
  return (
    <li aria-label={describePath(path)}>
      <div className={styles.row}>
        <Checkbox checked={chosen} disabled={push.isPending} onChange={(next) => choose(change, next)}>
          <code title={describePath(path)}>{shortPath(path)}</code>
          {reordered && ', its order'}
        </Checkbox>
        {!chosen && (
          <span className={styles.quiet}>
            {!manual ? 'not made by hand' : removesRest ? 'removed at the resume' : 'left out'}
          </span>
        )}
      </div>
      <ValueDiff before={before} after={after} />
      {unplaced && (
        <p>
          <strong className={styles.warn}>No place in the source.</strong> {unplaced.reason}
        </p>
      )}
    </li>
  );
}

/** One object's changes, each with a tick. */
export function Changes({ objectRef, ...props }: Props & { objectRef: ObjectRef }): ReactNode {
  const { preview, current } = props.committing;
  const all = preview?.changes.filter(isAbout(objectRef)) ?? [];
  const [changes, more] = useFirst(all, 'changes', 20);
  return (
    <section className={styles.card} aria-label={describeRef(objectRef)}>
      <h3>{describeRef(objectRef)}</h3>
      <ul>
        {changes.map((change) => (
          <ChangeRow key={change.id} {...props} change={change} />
        ))}
        {current && all.length === 0 && (
          <li className={styles.quiet}>It has no change that its source lacks.</li>
        )}
      </ul>
      {more}
    </section>
  );
}

interface ObjectsProps {
  fix: Fix;
  committing: Committing;
}

function ObjectRow({ fix, committing, objectRef }: ObjectsProps & { objectRef: ObjectRef }): ReactNode {
  const { request, preview, include, push } = committing;
  const status = useSourceStatus(fix.context, objectRef).data;
  const included = request.objects.some(isAbout(objectRef));
  const [own, chosen] = [status?.source?.repository, preview?.repository];
  // A release names no repository, though the object that holds its values may be in this one.
  const mayJoin =
    status?.state === 'readable' && chosen && repositoryKey(own ?? chosen) === repositoryKey(chosen);
  if (!included && !mayJoin) return null;
  return (
    <Checkbox
      checked={included}
      disabled={push.isPending || (included && request.objects.length === 1)}
      onChange={(next) => include(objectRef, next)}
    >
      {describeRef(objectRef)}
    </Checkbox>
  );
}

/** The objects that can share this commit, where there is a choice. */
export function Objects(props: ObjectsProps): ReactNode {
  const { objects, others = [] } = props.fix;
  const [refs, more] = useFirst([...objects.map(({ ref }) => ref), ...others], 'objects', 10);
  if (refs.length < 2) return null;
  return (
    <fieldset className={styles.objects}>
      <legend>Objects in this commit</legend>
      {refs.map((ref) => (
        <ObjectRow key={describeRef(ref)} {...props} objectRef={ref} />
      ))}
      {more}
    </fieldset>
  );
}
