import { Check } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Overlap } from '#core/api/edit.ts';
import { diffWords, fileLines, valueLines } from '#core/draft/change-text.ts';
import { canKeepBoth, type Choice } from '#core/draft/rewrite-draft.ts';
import { type FieldPath, pathId } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import { Button } from '#web/ui/button.tsx';
import { MarkedLine } from '#web/ui/value-diff.tsx';
import styles from './card.module.css';
import { Card } from './card.tsx';

const SIDES = [
  { side: 'theirs', heading: 'Now in the cluster', action: 'Use theirs' },
  { side: 'mine', heading: 'Yours', action: 'Use mine' },
] as const;
const BOTH = { side: 'both', action: 'Keep both' } as const;

/** Their lines and mine. A side with none removed what the other changed. */
function Sides({ lines, place = '' }: { lines: string[][]; place?: string }): ReactNode {
  const [theirs = '', mine = ''] = lines.map((side) => side.join('\n'));
  const pieces = useMemo(() => diffWords(theirs, mine), [theirs, mine]);
  return SIDES.map(({ side, heading }, index) => (
    <div key={side}>
      <p className={styles.muted}>
        {heading}
        {side === 'theirs' && place}
      </p>
      <pre className={styles.value} data-side={side}>
        {lines[index]?.length === 0 && <i>removed</i>}
        {pieces ? <MarkedLine pieces={pieces[index]} /> : { theirs, mine }[side]}
      </pre>
    </div>
  ));
}

function Versions({ overlap: { theirs, mine, clashes } }: { overlap: Overlap }): ReactNode {
  if (!clashes) return <Sides lines={[theirs, mine].map(valueLines)} />;
  return (
    <>
      {clashes.map((clash) => (
        <Sides
          key={clash.line}
          lines={[clash.theirs, clash.mine].map(fileLines)}
          place={`, line ${clash.line} of the file`}
        />
      ))}
      <p className={styles.muted}>Changes to the file’s other lines stay, both yours and theirs.</p>
    </>
  );
}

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
      <Versions overlap={overlap} />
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
