import { type ReactNode, useId, useState } from 'react';
import type { Taint } from '#core/api/scheduling.ts';
import type { EntryForm, Problems } from '#core/scheduling/entries.ts';
import { EFFECTS } from '#core/scheduling/taints.ts';
import { Button } from '#web/ui/button.tsx';
import { Input } from '#web/ui/input.tsx';
import { Select } from '#web/ui/select.tsx';
import styles from './scheduling.module.css';

export type Noun = 'toleration' | 'taint';

interface Props {
  noun: Noun;
  form: EntryForm;
  submitLabel: string;
  /** Only the time limit can change. */
  fixed?: boolean;
  /** The cluster's taints, to suggest. */
  known: Taint[];
  check: (form: EntryForm) => Problems;
  onChange: (form: EntryForm) => void;
  onSubmit: (form: EntryForm) => void;
  onCancel: () => void;
}

const MAX_SUGGESTIONS = 100;

const optionsOf = (values: string[]): { value: string; label: string }[] =>
  [...new Set(values)].map((value) => ({ value, label: value || 'Any effect' }));

function Suggestions({ id, values }: { id: string; values: string[] }): ReactNode {
  return (
    <datalist id={id}>
      {[...new Set(values.filter(Boolean))].slice(0, MAX_SUGGESTIONS).map((value) => (
        <option key={value}>{value}</option>
      ))}
    </datalist>
  );
}

export function EntryEditor({
  noun,
  form,
  submitLabel,
  fixed,
  known,
  check,
  onChange,
  onSubmit,
  onCancel,
}: Props): ReactNode {
  // An unusual operator or effect stays on offer once another is chosen.
  const [initial] = useState(form);
  const [tried, setTried] = useState(false);
  const id = useId();
  const trimmed = {
    ...form,
    key: form.key.trim(),
    value: form.value.trim(),
    tolerationSeconds: form.tolerationSeconds.trim(),
  };
  const found = check(trimmed);
  const problems = tried ? found : {};
  const change = (changed: Partial<EntryForm>): void => onChange({ ...form, ...changed });
  const field = (name: keyof EntryForm, label: string): object => ({
    'aria-label': label,
    'aria-invalid': !!problems[name],
    'aria-describedby': `${id}-problems`,
    placeholder: label,
    value: form[name],
    onChange: ({ target }: { target: HTMLInputElement }) => change({ [name]: target.value }),
  });
  const ofToleration = noun === 'toleration';

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Escape bubbles up from the fields.
    <form
      className={styles.editor}
      aria-label={`Edit ${noun}`}
      onKeyDown={({ key }) => key === 'Escape' && onCancel()}
      onSubmit={(event) => {
        event.preventDefault();
        setTried(true);
        if (!Object.values(found).some(Boolean)) onSubmit(trimmed);
      }}
    >
      {/* oxlint-disable jsx-a11y/no-autofocus -- The form opens on the user's own click. */}
      <Input {...field('key', 'Key')} list={`${id}-keys`} disabled={fixed} autoFocus={!fixed} />
      {ofToleration && (
        <Select
          label="Operator"
          value={form.operator || 'Equal'}
          options={optionsOf(['Equal', 'Exists', initial.operator || 'Equal'])}
          disabled={fixed}
          onChange={(operator) => change({ operator })}
        />
      )}
      <Input {...field('value', 'Value')} list={`${id}-values`} disabled={fixed} />
      <Select
        label="Effect"
        value={form.effect}
        options={optionsOf([...EFFECTS, ofToleration ? '' : initial.effect, initial.effect])}
        disabled={fixed}
        onChange={(effect) => change({ effect })}
      />
      {ofToleration && (
        <Input
          {...field('tolerationSeconds', 'Seconds')}
          className={styles.seconds}
          inputMode="numeric"
          autoFocus={fixed}
        />
      )}
      <span className={styles.actions}>
        <Button type="submit">{submitLabel}</Button>
        <Button variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
      </span>
      <p id={`${id}-problems`} className={styles.problems} role="alert">
        {Object.values(problems).filter(Boolean).join(' ')}
      </p>
      <Suggestions id={`${id}-keys`} values={known.map(({ key }) => key)} />
      <Suggestions
        id={`${id}-values`}
        values={known.filter(({ key }) => key === form.key).map(({ value }) => value)}
      />
    </form>
  );
}
