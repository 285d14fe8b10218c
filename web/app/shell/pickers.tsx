import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { bestMatches } from '#core/text/best-matches.ts';
import { Button } from '#web/ui/button.tsx';
import { CommandList } from '#web/ui/command-list.tsx';
import { Popover } from '#web/ui/popover.tsx';
import styles from './header.module.css';
import { useContextChoices, useNamespaceChoices } from './place-choices.ts';
import type { Place } from '#web/app/place.ts';

const MOST_SHOWN = 200;
const NAMESPACE_NAME = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;

interface ListProps {
  place: Place;
  close: () => void;
}

export function ContextPicker({ place }: { place: Place }): ReactNode {
  return <Picker label="Context" value={place.context} place={place} List={Contexts} />;
}

export function NamespacePicker({ place }: { place: Place }): ReactNode {
  return (
    <Picker label="Namespace" value={place.namespace ?? 'All namespaces'} place={place} List={Namespaces} />
  );
}

interface PickerProps {
  label: string;
  value: string;
  place: Place;
  List: (props: ListProps) => ReactNode;
}

function Picker({ label, value, place, List }: PickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  const trigger = (
    <Button
      className={styles.picker}
      data-picks={label}
      aria-label={`${label}: ${value}`}
      title={`${label}: ${value}`}
    >
      <span>{value}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Popover label={label} trigger={trigger} open={open} onOpenChange={setOpen} className={styles.choices}>
      <List place={place} close={() => setOpen(false)} />
    </Popover>
  );
}

function Contexts({ place, close }: ListProps): ReactNode {
  const [search, setSearch] = useState('');
  const choices = bestMatches(useContextChoices(place), search, ({ label }) => [label]);
  return (
    <CommandList
      label="Contexts"
      placeholder="Find a context"
      search={search}
      onSearch={setSearch}
      groups={[{ choices }]}
      onChosen={close}
    />
  );
}

function Namespaces({ place, close }: ListProps): ReactNode {
  const [search, setSearch] = useState('');
  const { choices, choiceOf, error } = useNamespaceChoices(place);
  const matches = bestMatches(choices, search, ({ label }) => [label]);
  const shown = matches.slice(0, MOST_SHOWN);
  const typed = search.trim();
  if (error && NAMESPACE_NAME.test(typed) && shown[0]?.label !== typed) {
    shown.unshift({ ...choiceOf(typed), detail: 'as typed' });
  }
  const why =
    error?.code === 'forbidden' ? 'You may not list namespaces.' : 'The namespaces could not be listed.';
  const more =
    matches.length > MOST_SHOWN && `${matches.length - MOST_SHOWN} more. Type to narrow them down.`;
  return (
    <CommandList
      label="Namespaces"
      placeholder={error ? 'Type a namespace' : 'Find a namespace'}
      search={search}
      onSearch={setSearch}
      groups={[{ choices: shown }]}
      onChosen={close}
      footer={error ? `${why} Type the name of one.` : more}
    />
  );
}
