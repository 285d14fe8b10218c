import { Pencil, Plus, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { ObjectView } from '#core/api/object.ts';
import type { Taint } from '#core/api/scheduling.ts';
import { equal, type Json } from '#core/json/value.ts';
import { type EntryForm, entryOf, followEntry, formOf, type Problems } from '#core/scheduling/entries.ts';
import { Badge } from '#web/ui/badge.tsx';
import { Button } from '#web/ui/button.tsx';
import { EntryEditor, type Noun } from './entry-editor.tsx';
import { ListOwnership } from './list-ownership.tsx';
import { Rule } from './rule.tsx';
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

export function EntryList({ noun, list, view, known, describe, check, isFixed, children }: Props): ReactNode {
  // "Tolerate this", an undo or someone else may move the entry while it is edited, so what is typed is kept here.
  const [editing, setEditing] = useState<{ form: EntryForm; from?: { entry: Json; index: number } }>();
  const addButton = useRef<HTMLButtonElement>(null);
  const { entries, saved } = list;
  const editedAt = editing?.from ? followEntry(entries, editing.from.entry, editing.from.index) : -1;
  const edited = entries[editedAt];
  const finish = (next?: Json[]): void => {
    if (next) list.set(next);
    setEditing(undefined);
    addButton.current?.focus();
  };

  const editor = editing && (
    <EntryEditor
      noun={noun}
      form={editing.form}
      onChange={(form) => setEditing({ ...editing, form })}
      submitLabel={editedAt < 0 ? 'Add' : 'Change'}
      fixed={edited !== undefined && isFixed?.(edited)}
      known={known}
      check={(form) =>
        check(
          form,
          entries.filter((_, index) => index !== editedAt),
        )
      }
      onSubmit={(form) =>
        finish(editedAt < 0 ? [...entries, entryOf(form)] : entries.with(editedAt, entryOf(form, edited)))
      }
      onCancel={() => finish()}
    />
  );

  return (
    <section className={styles.section} aria-label={`The ${noun}s`}>
      <header>
        <h2>{noun === 'taint' ? 'Taints' : 'Tolerations'}</h2>
        <Button ref={addButton} size="small" onClick={() => setEditing({ form: BLANK })}>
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
                <Rule text={describe(entry)} />
                {!saved.some((each) => equal(each, entry)) && <Badge tone="draft">Draft</Badge>}
                <span className={styles.actions}>
                  <Button
                    variant="ghost"
                    size="small"
                    iconOnly
                    aria-label={`Edit ${describe(entry)}`}
                    onClick={() => setEditing({ form: formOf(entry), from: { entry, index } })}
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
      <ListOwnership noun={noun} list={list} view={view} />
      {children}
    </section>
  );
}
