import { type ReactNode, useState } from 'react';
import type { PauseRequest } from '#core/api/pause.ts';
import { FOR_TEAM } from '#web/api/base.ts';
import { Input } from '#web/ui/input.tsx';
import { Notice } from '#web/ui/notice.tsx';
import { Select } from '#web/ui/select.tsx';
import styles from './pausing.module.css';

export type Terms = Pick<PauseRequest, 'reason' | 'for'>;

export const DURATIONS = [
  { label: '30 min', minutes: 30 },
  { label: '1 h', minutes: 60 },
  { label: '2 h', minutes: 120 },
  { label: '4 h', minutes: 240 },
  { label: '24 h', minutes: 1440 },
];

const TYPED = 'typed';
const OPTIONS = [
  ...DURATIONS.map(({ label, minutes }) => ({ value: `${minutes}m`, label: `for ${label}` })),
  { value: TYPED, label: 'for another length…' },
];

export function ExpiryNeeds(): ReactNode {
  return (
    <>
      It ends only if {FOR_TEAM ? 'a CronJob' : 'its author’s Kadastre is running then, or something'} runs{' '}
      <code>kadastre resume --expired</code>
      {FOR_TEAM && ', at its next run. This server does not end it'}.
    </>
  );
}

interface Props {
  terms: Terms;
  onChange: (terms: Terms) => void;
  /** What choosing no duration means. */
  unset?: string;
}

export function ReasonField({ terms, onChange }: Props): ReactNode {
  return (
    <Input
      aria-label="Reason"
      placeholder="Reason (optional)"
      value={terms.reason ?? ''}
      onChange={(event) => onChange({ ...terms, reason: event.target.value })}
    />
  );
}

/** Why a pause is made, and for how long. */
export function TermsFields({ terms, onChange, unset = 'until resumed' }: Props): ReactNode {
  const [isTyped, setTyped] = useState(
    terms.for !== undefined && !OPTIONS.some(({ value }) => value === terms.for),
  );
  function choose(value: string): void {
    setTyped(value === TYPED);
    // An empty length is sent and refused, so that it cannot pass for a pause without end.
    onChange({ ...terms, for: value === TYPED ? '' : value || undefined });
  }
  return (
    <>
      <div className={styles.terms}>
        <ReasonField terms={terms} onChange={onChange} />
        <Select
          label="Duration"
          value={isTyped ? TYPED : (terms.for ?? '')}
          options={[{ value: '', label: unset }, ...OPTIONS]}
          onChange={choose}
        />
        {isTyped && (
          <Input
            aria-label="Length"
            placeholder="45m, 1h30m or 3d"
            value={terms.for}
            onChange={(event) => onChange({ ...terms, for: event.target.value.replaceAll(' ', '') })}
          />
        )}
      </div>
      {terms.for && (
        <Notice tone="warn" title="When the time is up, a hotfix is reverted unattended.">
          <ExpiryNeeds />
        </Notice>
      )}
    </>
  );
}
