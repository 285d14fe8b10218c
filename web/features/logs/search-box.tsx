import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { countOf } from '#core/words.ts';
import { Button } from '#web/ui/button.tsx';
import { Checkbox } from '#web/ui/checkbox.tsx';
import { Input } from '#web/ui/input.tsx';
import { useShortcut } from '#web/ui/use-shortcut.ts';
import styles from './logs.module.css';
import type { Choices, Choose } from './use-choices.ts';

interface SearchBoxProps {
  choices: Choices;
  choose: Choose;
  /** Absent while there is nothing to search for. */
  count: number | undefined;
  /** Of the match that the user is at, or -1. */
  index: number;
  onStep: (by: 1 | -1) => void;
}

export function SearchBox({ choices, choose, count, index, onStep }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcut({ key: '/' }, () => input.current?.select());
  // A plain Button would ignore the second of two quick clicks.
  const stepper = (by: 1 | -1, label: string, icon: ReactNode): ReactNode => (
    <Button asChild iconOnly variant="ghost">
      <button type="button" aria-label={label} disabled={!count} onClick={() => onStep(by)}>
        {icon}
      </button>
    </Button>
  );
  return (
    <div className={styles.search}>
      <Input
        ref={input}
        type="search"
        aria-label="Search the log"
        placeholder="Search, or !exclude"
        value={choices.q}
        onChange={({ target }) => choose({ q: target.value })}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && onStep(shiftKey ? 1 : -1)}
      />
      {count !== undefined && (
        <>
          <span className={styles.count}>
            {index >= 0 && `${(index + 1).toLocaleString('en')} of `}
            {countOf(count, 'line')}
          </span>
          {stepper(-1, 'Earlier match', <ChevronUp />)}
          {stepper(1, 'Later match', <ChevronDown />)}
        </>
      )}
      <Checkbox checked={choices.filter} onChange={(filter) => choose({ filter })}>
        Only matches
      </Checkbox>
    </div>
  );
}
