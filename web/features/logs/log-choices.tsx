import { memo, type ReactNode } from 'react';
import type { LogScope } from '#core/api/logs.ts';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Select } from '#web/ui/select.tsx';
import styles from './logs.module.css';
import type { Choices, Choose } from './use-choices.ts';

export const PERIODS = [
  { value: '', label: 'Latest lines' },
  { value: '5m', label: 'Last 5 minutes', seconds: 300 },
  { value: '1h', label: 'Last hour', seconds: 3600 },
  { value: '6h', label: 'Last 6 hours', seconds: 21_600 },
  { value: '24h', label: 'Last 24 hours', seconds: 86_400 },
  { value: '30d', label: 'Last 30 days', seconds: 2_592_000 },
];

interface Option {
  value: string;
  label: string;
}

/** What is chosen stays on offer, though it may have gone. */
function offer(all: string, options: Option[], chosen: string): Option[] {
  const offered = [{ value: '', label: all }, ...options];
  return offered.some(({ value }) => value === chosen)
    ? offered
    : [...offered, { value: chosen, label: chosen }];
}

interface Props {
  isPod: boolean;
  scope: LogScope | undefined;
  choices: Choices;
  choose: Choose;
}

/** It can offer a thousand Pods, so new lines do not render it again. */
export const LogChoices = memo(function LogChoices({ isPod, scope, choices, choose }: Props): ReactNode {
  const pods = scope?.pods.map((name) => ({ value: name, label: name })) ?? [];
  const containers =
    scope?.containers.map(({ name, init }) => ({ value: name, label: init ? `${name} (init)` : name })) ?? [];
  const toggle = (name: 'previous' | 'follow' | 'wrap', label: string): ReactNode => (
    <Checkbox checked={choices[name]} onChange={(checked) => choose({ [name]: checked })}>
      {label}
    </Checkbox>
  );
  return (
    <>
      {!isPod && (
        <Select
          label="Pod"
          className={styles.choice}
          value={choices.pod}
          options={offer('All Pods', pods, choices.pod)}
          onChange={(pod) => choose({ pod })}
        />
      )}
      <Select
        label="Container"
        className={styles.choice}
        value={choices.container}
        options={offer('All containers', containers, choices.container)}
        onChange={(container) => choose({ container })}
      />
      <Select label="Since" value={choices.since} options={PERIODS} onChange={(since) => choose({ since })} />
      {toggle('previous', 'Previous run')}
      {toggle('follow', 'Follow')}
      {toggle('wrap', 'Wrap')}
    </>
  );
});
