import type { ReactNode } from 'react';
import type { BundleOptions } from '#core/api/bundle.ts';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Input } from '#web/ui/input.tsx';
import styles from './bundles.module.css';

interface Props {
  options: BundleOptions;
  onChange: (options: BundleOptions) => void;
}

type Flag = 'prune' | 'waitForCluster' | 'wait' | 'forceConflicts' | 'recreate' | 'applyOnly';

const pointersIn = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export function OptionsForm({ options, onChange }: Props): ReactNode {
  const flag = (key: Flag, label: string, disabled = false): ReactNode => (
    <Checkbox
      checked={!!options[key]}
      disabled={disabled}
      onChange={(on) => onChange({ ...options, [key]: on })}
    >
      {label}
    </Checkbox>
  );
  const field = (
    label: string,
    placeholder: string,
    value: string | undefined,
    read: (text: string) => BundleOptions,
  ): ReactNode => (
    <label className={styles.field}>
      {label}
      <Input
        placeholder={placeholder}
        defaultValue={value}
        onChange={(event) => onChange({ ...options, ...read(event.target.value.trim()) })}
      />
    </label>
  );
  return (
    <div className={styles.options}>
      {field('Bundle name', 'optional', options.name, (name) => ({
        name: name || undefined,
        prune: options.prune && !!name,
      }))}
      {flag('prune', 'Prune what this bundle no longer has', !options.name)}
      {flag('waitForCluster', 'Wait until the cluster is up')}
      <details>
        <summary>More options</summary>
        <div className={styles.options}>
          {flag('wait', 'Wait until every object is ready')}
          {flag('forceConflicts', 'Take every field from its owner')}
          {flag('recreate', 'Recreate when an immutable field differs')}
          {flag('applyOnly', 'Apply-only: never delete these objects')}
          {field('Field manager', 'kadastre-bundle', options.fieldManager, (text) => ({
            fieldManager: text || undefined,
          }))}
          {field('Sensitive fields', '/spec/password', options.sensitiveFields?.join(' '), (text) => ({
            sensitiveFields: pointersIn(text),
          }))}
          {field('Ignored fields', '/spec/replicas', options.ignoreFields?.join(' '), (text) => ({
            ignoreFields: pointersIn(text),
          }))}
          {field('Ready Nodes', '1', options.minNodes?.toString(), (text) => ({
            minNodes: text ? Number(text) : undefined,
          }))}
          {field('Time-out', '5m', options.timeout, (text) => ({ timeout: text || undefined }))}
        </div>
      </details>
    </div>
  );
}
