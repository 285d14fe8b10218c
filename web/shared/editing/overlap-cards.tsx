import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Overlap } from '#core/api/edit.ts';
import { valueLines } from '#core/draft/change-text.ts';
import { canKeepBoth, type Choice } from '#core/draft/rewrite-draft.ts';
import { type FieldPath, pathId } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import { Button } from '#web/ui/button.tsx';
import styles from './card.module.css';
import { Card } from './card.tsx';

const SIDES = [
  { side: 'theirs', heading: 'Now in the cluster', action: 'Use theirs' },
  { side: 'mine', heading: 'Yours', action: 'Use mine' },
] as const;
const BOTH = { side: 'both', action: 'Keep both' } as const;

interface Props {
  overlaps: Overlap[];
  outdated: boolean;
  /** Called once every overlap has a choice. */
  onResolve: (choices: Choice[]) => void;
  onGoTo?: (path: FieldPath) => void;
}

export function OverlapCards({ overlaps, outdated, onResolve, onGoTo }: Props): ReactNode {
  // Keyed by the values too: a choice holds only for what was shown when it was made.
  const [chosen, setChosen] = useState<Record<string, Choice>>({});

  function choose(overlap: Overlap, side: Choice['side']): void {
    const next = { ...chosen, [stringifyJson(overlap)]: { path: overlap.path, side } };
    const choices = overlaps.flatMap((each) => next[stringifyJson(each)] ?? []);
    setChosen(next);
    if (choices.length === overlaps.length) onResolve(choices);
  }

  return overlaps.map((overlap) => (
    <Card key={pathId(overlap.path)} path={overlap.path} onGoTo={onGoTo}>
      {SIDES.map(({ side, heading }) => (
        <div key={side}>
          <p className={styles.muted}>{heading}</p>
          <pre className={styles.value} data-side={side}>
            {overlap[side] === undefined ? <i>removed</i> : valueLines(overlap[side]).join('\n')}
          </pre>
        </div>
      ))}
      <div className={styles.choices}>
        {[...SIDES, ...(canKeepBoth(overlap) ? [BOTH] : [])].map(({ side, action }) => {
          const pressed = chosen[stringifyJson(overlap)]?.side === side;
          return (
            <Button
              key={side}
              aria-pressed={pressed}
              disabled={outdated}
              onClick={() => choose(overlap, side)}
            >
              {pressed && <Check />}
              {action}
            </Button>
          );
        })}
      </div>
    </Card>
  ));
}
