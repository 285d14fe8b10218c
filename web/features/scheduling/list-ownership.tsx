import type { ReactNode } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import { ownerNames } from '#core/blame/runs.ts';
import { fromPointer, pointerWithin, toPointer } from '#core/json/pointer.ts';
import { equal } from '#core/json/value.ts';
import { EDIT_MANAGER } from '#core/fields/manager-names.ts';
import { listOf } from '#core/words.ts';
import { Notice } from '#web/ui/notice.tsx';
import type { Noun } from './entry-editor.tsx';
import styles from './scheduling.module.css';
import type { DraftList } from './use-draft-object.ts';

/** The list is one field, and in a custom kind it may be part of a larger one. */
export function ListOwnership({
  noun,
  list,
  view,
}: {
  noun: Noun;
  list: DraftList;
  view: ObjectView;
}): ReactNode {
  const own = toPointer(list.steps);
  const field = view.fields.find(
    ({ pointer, whole }) => pointer === own || (whole && pointerWithin(own, pointer)),
  );
  const outer = field && field.pointer !== own && fromPointer(field.pointer).join('.');
  const others = listOf(ownerNames(field?.owners.filter(({ manager }) => manager !== EDIT_MANAGER) ?? []));
  if (equal(list.entries, list.saved)) {
    const subject = outer ? `The list is part of ${outer}, which` : 'The list';
    return (
      others && (
        <p className={styles.muted}>
          {subject} is one field, owned as a whole by {others}.
        </p>
      )
    );
  }
  return (
    <Notice
      tone="draft"
      title={others ? 'The whole list changes owner.' : 'Kadastre will own the whole list.'}
    >
      Kubernetes keeps all {outer ? `of ${outer}` : `${noun}s`} as one field
      {others && `, so saving takes every entry from ${others}`}.
    </Notice>
  );
}
