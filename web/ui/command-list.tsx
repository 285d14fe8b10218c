import { Command } from 'cmdk';
import { Check, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import styles from './command-list.module.css';
import floating from './floating.module.css';

export interface Choice {
  /** Unique among all the choices shown. */
  id: string;
  label: string;
  detail?: string;
  current?: boolean;
  choose: () => void;
}

export interface ChoiceGroup {
  heading?: string;
  choices: Choice[];
}

export interface SearchField {
  label: string;
  placeholder: string;
  search: string;
  onSearch: (search: string) => void;
  onChosen: () => void;
}

interface CommandListProps extends SearchField {
  /** Already filtered and in order. */
  groups: ChoiceGroup[];
  /** More choices may be on their way. */
  searching?: boolean;
  footer?: ReactNode;
}

/** A search field over choices. Enter takes the first, unless the user has moved to another. */
export function CommandList({
  label,
  placeholder,
  search,
  onSearch,
  groups,
  onChosen,
  searching,
  footer,
}: CommandListProps): ReactNode {
  const ids = groups.flatMap(({ choices }) => choices.map(({ id }) => id));
  // Choices arrive while the user types, so a highlight holds only under the same first choice.
  const [moved, setMoved] = useState<{ to: string; first?: string }>();
  const highlighted = moved && moved.first === ids[0] && ids.includes(moved.to) ? moved.to : ids[0];
  return (
    <Command
      label={label}
      className={styles.command}
      shouldFilter={false}
      vimBindings={false}
      loop
      value={highlighted ?? ''}
      onValueChange={(to) => setMoved({ to, first: ids[0] })}
    >
      <div className={styles.search}>
        <Search />
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- It opens on request, and may replace a field that has the focus. */}
        <Command.Input autoFocus placeholder={placeholder} value={search} onValueChange={onSearch} />
      </div>
      <Command.List className={styles.list} label={label} hidden={ids.length === 0}>
        {groups
          .filter(({ choices }) => choices.length > 0)
          .map(({ heading, choices }) => (
            <Command.Group key={heading ?? ''} heading={heading}>
              {choices.map((choice) => (
                <Command.Item
                  key={choice.id}
                  value={choice.id}
                  className={floating.item}
                  onSelect={() => {
                    onChosen();
                    choice.choose();
                  }}
                >
                  <span className={styles.label}>{choice.label}</span>{' '}
                  <span className={styles.detail}>{choice.detail}</span>
                  {choice.current && <Check aria-label="current" />}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
      </Command.List>
      {ids.length === 0 && search && (
        <output className={styles.empty}>{searching ? 'Searching…' : 'Nothing matches.'}</output>
      )}
      {footer && <div className={styles.footer}>{footer}</div>}
    </Command>
  );
}
