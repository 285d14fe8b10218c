import { clsx } from 'clsx';
import { type ReactNode, useMemo } from 'react';
import type { Fight } from '#core/api/timeline.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { NO_OWNER, type Run, runsOf } from '#core/blame/runs.ts';
import { colourOf, type Palette } from '#web/ui/owner-palette.ts';
import { useNow } from '#web/ui/use-now.ts';
import styles from '../gutter/gutter.module.css';
import { type Bar, Gutter, tinted } from '../gutter/gutter.tsx';
import { LastValues, type Version } from './last-values.tsx';
import { fightAt, fightBars } from './fight-bars.ts';
import { OwnerCard } from './owner-card.tsx';

const NO_FIGHTS: Fight[] = [];

interface Props {
  /** Absent for the status, whose changes are not recorded. */
  version?: Version;
  marks: LineMark[];
  palette: Palette;
  highlighted?: string;
  fights?: Fight[];
}

/** Tints the changed lines and those of the highlighted owner, and dims the unowned. */
function barOf(run: Run, palette: Palette, highlighted: string | undefined): Bar {
  if (run.kind === 'changed') return { ...run, colour: 'var(--draft)', text: tinted(styles.changedLine) };
  const unowned = run.kind === 'unowned';
  const lit = unowned ? highlighted === NO_OWNER : run.names.some((name) => name === highlighted);
  const dimmed = unowned ? { inlineClassName: styles.unownedText } : undefined;
  return {
    ...run,
    unlabelled: unowned,
    colour: colourOf(palette, lit ? highlighted : run.names[0]),
    className: clsx(lit && styles.highlightedLine, highlighted && !lit && styles.faded),
    text: lit ? tinted(styles.highlightedLine) : dimmed,
  };
}

export function OwnersGutter({ version, marks, palette, highlighted, fights = NO_FIGHTS }: Props): ReactNode {
  const now = useNow(60_000);
  const bars = useMemo(
    () => [...fightBars(marks, fights), ...runsOf(marks, now).map((run) => barOf(run, palette, highlighted))],
    [fights, marks, now, palette, highlighted],
  );
  function cardAt(line: number): ReactNode {
    const mark = marks[line - 1];
    return (
      mark && (
        <OwnerCard fight={fightAt(mark, fights)} mark={mark} palette={palette}>
          {version && <LastValues version={version} mark={mark} />}
        </OwnerCard>
      )
    );
  }
  return <Gutter lineCount={marks.length} bars={bars} question="Who owns this line" cardAt={cardAt} />;
}
