import { type ReactNode, useMemo } from 'react';
import { describeOwner } from '#core/managers/describe.ts';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Select } from '#web/ui/select.tsx';
import type { ListView } from './use-list-view.ts';

interface Props {
  managers: ReadonlySet<string>;
  view: ListView;
  onChange: (change: Partial<ListView>) => void;
}

function optionFor(manager: string): { value: string; label: string } {
  const { name } = describeOwner({ manager, operation: 'Apply' });
  return { value: manager, label: name === manager ? name : `${name} (${manager})` };
}

export function OwnerFilter({ managers, view, onChange }: Props): ReactNode {
  const options = useMemo(
    () =>
      [...new Set([view.owner, ...managers])]
        .filter(Boolean)
        .map(optionFor)
        .toSorted((a, b) => a.label.localeCompare(b.label)),
    [managers, view.owner],
  );
  return (
    <>
      <Select
        label="Owner"
        value={view.owner}
        options={[{ value: '', label: 'Any owner' }, ...options]}
        onChange={(owner) => onChange({ owner })}
      />
      <Checkbox checked={view.paused} onChange={(paused) => onChange({ paused })}>
        Paused
      </Checkbox>
    </>
  );
}
