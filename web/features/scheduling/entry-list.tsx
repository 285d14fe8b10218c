import { Pencil, Plus, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import type { Taint } from '#core/api/scheduling.ts';
import { ownerNames } from '#core/blame/runs.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal, type Json } from '#core/json/value.ts';
import { EDIT_MANAGER } from '#core/managers/names.ts';
import { entryOf, type EntryForm, formOf, type Problems } from '#core/scheduling/entries.ts';
import { listOf } from '#core/words.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { EntryEditor, type Noun } from './entry-editor.tsx';
import styles from './scheduling.module.css';
import type { DraftList } from './use-draft-object.ts';

interface Props {
  noun: Noun;
  list: DraftList;
  view: ObjectView;
  known: Taint[];
  describe: (entry: Json) => string;
  check: (form: EntryForm, others: Json[]) => Problems;
  /** Whether an entry must stay, with only its time limit open to change. */
  isFixed?: (entry: Json) => boolean;
  children?: ReactNode;
}

const BLANK = formOf({ effect: 'NoSchedule' });

function Ownership({ noun, list, view }: Pick<Props, 'noun' | 'list' | 'view'>): ReactNode {
  const owners = view.fields.find(({ pointer }) => pointer === toPointer(list.steps))?.owners ?? [];
  const others = listOf(ownerNames(owners.filter(({ manager }) => manager !== EDIT_MANAGER)));
  if (equal(list.entries, list.saved)) {
    return others && <p className={styles.muted}>The list is one field, owned as a whole by {others}.</p>;
  }
  return (
    <Notice
      tone="draft"
      title={others ? 'The whole list changes owner.' : 'Kadastre will own the whole list.'}
    >
      Kubernetes keeps all {noun}s as one field{others && `, so saving takes every entry from ${others}`}.
    </Notice>
  );
}

export function EntryList({ noun, list, view, known, describe, check, isFixed, children }: Props): ReactNode {
  // The entry is held by value: "Tolerate" or an undo may move it while it is being edited.
  const [editing, setEditing] = useState<{ entry?: Json }>();
  const addButton = useRef<HTMLButtonElement>(null);
  const { entries, saved } = list;
  const editedAt = entries.findIndex((entry) => equal(entry, editing?.entry));
  const finish = (next?: Json[]): void => {
    if (next) list.set(next);
    setEditing(undefined);
    addButton.current?.focus();
  };

  const editor = editing && (
    <EntryEditor
      noun={noun}
      initial={editing.entry === undefined ? BLANK : formOf(editing.entry)}
      submitLabel={editedAt < 0 ? 'Add' : 'Change'}
      fixed={editing.entry !== undefined && isFixed?.(editing.entry)}
      known={known}
      check={(form) =>
        check(
          form,
          entries.filter((_, index) => index !== editedAt),
        )
      }
      onSubmit={(form) =>
        finish(
          editedAt < 0 ? [...entries, entryOf(form)] : entries.with(editedAt, entryOf(form, editing.entry)),
        )
      }
      onCancel={() => finish()}
    />
  );

  return (
    <section className={styles.section} aria-label={`The ${noun}s`}>
      <header>
        <h2>{noun === 'taint' ? 'Taints' : 'Tolerations'}</h2>
        <Button ref={addButton} size="small" onClick={() => setEditing({})}>
          <Plus /> Add {noun}
        </Button>
      </header>
      <ul className={styles.entries}>
        {entries.map((entry, index) => (
          <li key={index}>
            {index === editedAt ? (
              editor
            ) : (
              <>
                <code>{describe(entry)}</code>
                {!saved.some((each) => equal(each, entry)) && <Badge tone="draft">Draft</Badge>}
                <span className={styles.actions}>
                  <Button
                    variant="ghost"
                    size="small"
                    iconOnly
                    aria-label={`Edit ${describe(entry)}`}
                    onClick={() => setEditing({ entry })}
                  >
                    <Pencil />
                  </Button>
                  <Button
                    variant="ghost"
                    size="small"
                    iconOnly
                    aria-label={`Remove ${describe(entry)}`}
                    disabled={isFixed?.(entry)}
                    onClick={() => finish(entries.toSpliced(index, 1))}
                  >
                    <X />
                  </Button>
                </span>
              </>
            )}
          </li>
        ))}
        {editing && editedAt < 0 && <li>{editor}</li>}
        {!editing && entries.length === 0 && <li className={styles.muted}>None.</li>}
      </ul>
      <Ownership noun={noun} list={list} view={view} />
      {children}
    </section>
  );
}
