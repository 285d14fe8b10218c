import type { ReactNode, Ref } from 'react';
import { Input } from '#web/ui/input.tsx';
import styles from './actions.module.css';

interface Props {
  label: ReactNode;
  value: string;
  onChange: (value: string) => void;
  ref?: Ref<HTMLInputElement>;
}

export const replicasIn = (text: string): number | undefined =>
  /^\s*\d{1,9}\s*$/.test(text) ? Number(text) : undefined;

/** `now` says what the replicas are before the change. */
export function ReplicasField({ label, now, onChange, ...input }: Props & { now?: string }): ReactNode {
  const isInvalid = input.value !== '' && replicasIn(input.value) === undefined;
  return (
    <label className={styles.count}>
      {label}
      <Input
        {...input}
        inputMode="numeric"
        aria-invalid={isInvalid}
        onChange={(event) => onChange(event.target.value)}
      />
      <span className={styles.muted}>{isInvalid ? 'Type a whole number, 0 or more.' : now}</span>
    </label>
  );
}

export const isImage = (text: string): boolean => /^\S+$/.test(text);

export function ImageField({
  label,
  isInvalid,
  onChange,
  ...input
}: Props & { isInvalid: boolean }): ReactNode {
  return (
    <label className={styles.image}>
      <span>{label}</span>
      <Input {...input} aria-invalid={isInvalid} onChange={(event) => onChange(event.target.value)} />
      {isInvalid && <span className={styles.muted}>Type an image, with no spaces.</span>}
    </label>
  );
}
