import { useState } from 'react';
import { rollsOut } from '#core/actions/kinds.ts';
import type { ObjectRef } from '#core/api/common.ts';
import type { Change } from '#core/api/edit.ts';
import type { Unread } from '#core/api/survey.ts';
import { groupKindOf } from '#core/object/identity.ts';
import { refId } from '#core/related/reference.ts';
import { changedKeysOf, type Uptake, uptakeOf, VERDICTS } from '#core/related/uptake.ts';
import { useRelated } from '#web/api/related.ts';

export interface User extends Uptake {
  ref: ObjectRef;
  /** Whether it is to be restarted. Absent where a restart is not possible, or would not help. */
  ticked?: boolean;
}

export interface Users {
  /** Absent until the search has answered. */
  found?: User[];
  unread: Unread[];
  error: Error | null;
  restarts: ObjectRef[];
  tick: (ref: ObjectRef, ticked: boolean) => void;
}

/** Who will see these changes to a ConfigMap or Secret. Undefined if no key of one changes. */
export function useUsers(context: string, objectRef: ObjectRef, changes: Change[]): Users | undefined {
  const keys = changedKeysOf(changes);
  const applies = ['/ConfigMap', '/Secret'].includes(groupKindOf(objectRef)) && keys.changed.length > 0;
  const { data, error } = useRelated(context, objectRef, applies);
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  if (!applies) return undefined;

  const found = data?.related
    .filter(({ relation }) => relation === 'user')
    .map((user): User => {
      const { ref } = user;
      const uptake = uptakeOf(user, keys);
      // Many programs read their files only once, so a volume's user may be ticked too.
      const helps = rollsOut(ref) && ['restart', 'delayed'].includes(uptake.verdict);
      return {
        ref,
        ...uptake,
        ticked: helps ? (choices[refId(ref)] ?? uptake.verdict === 'restart') : undefined,
      };
    })
    .toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
  return {
    found,
    unread: data?.unread ?? [],
    error,
    restarts: found?.filter(({ ticked }) => ticked).map(({ ref }) => ref) ?? [],
    tick: (ref, ticked) => setChoices({ ...choices, [refId(ref)]: ticked }),
  };
}
