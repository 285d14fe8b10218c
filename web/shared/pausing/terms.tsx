import type { ReactNode } from 'react';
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

const OPTIONS = [
  { value: '', label: 'until resumed' },
  ...DURATIONS.map(({ label, minutes }) => ({ value: `${minutes}m`, label: `for ${label}` })),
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

/** Why a pause is made, and for how long. */
export function TermsFields({
  terms,
  onChange,
}: {
  terms: Terms;
  onChange: (terms: Terms) => void;
}): ReactNode {
  return (
    <>
      <div className={styles.terms}>
        <Input
          aria-label="Reason"
          placeholder="Reason for the pause"
          value={terms.reason ?? ''}
          onChange={(event) => onChange({ ...terms, reason: event.target.value })}
        />
        <Select
          label="Duration"
          value={terms.for ?? ''}
          options={OPTIONS}
          onChange={(value) => onChange({ ...terms, for: value || undefined })}
        />
      </div>
      {terms.for && (
        <Notice tone="warn" title="When the time is up, a hotfix is reverted unattended.">
          <ExpiryNeeds />
        </Notice>
      )}
    </>
  );
}
