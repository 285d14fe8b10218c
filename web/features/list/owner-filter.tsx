import { type ReactNode, useDeferredValue, useMemo } from 'react';
import type { Row } from '#core/api/socket.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Select } from '#web/ui/select.tsx';
import type { ListView } from './use-list-view.ts';

interface Props {
  rows: readonly Row[];
  view: ListView;
  onChange: (change: Partial<ListView>) => void;
}

function optionFor(manager: string): { value: string; label: string } {
  const { name } = describeOwner({ manager, operation: 'Apply' });
  return { value: manager, label: name === manager ? name : `${name} (${manager})` };
}

export function OwnerFilter({ rows, view, onChange }: Props): ReactNode {
  const settled = useDeferredValue(rows);
  const options = useMemo(() => {
    const managers = new Set([view.owner]);
    for (const row of settled) for (const manager of row.managers) managers.add(manager);
    return [...managers]
      .filter(Boolean)
      .map(optionFor)
      .toSorted((a, b) => a.label.localeCompare(b.label));
  }, [settled, view.owner]);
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
