import { clsx } from 'clsx';
import { type ReactNode, useMemo } from 'react';
import type { Fight } from '#core/api/timeline.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { NO_OWNER, type Run, runsOf } from '#core/blame/runs.ts';
import { colourOf } from '#web/ui/owner-colour.ts';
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
  highlighted?: string;
  fights?: Fight[];
}

/** Tints the changed lines and those of the highlighted owner, and dims the unowned. */
function barOf(run: Run, highlighted: string | undefined): Bar {
  if (run.kind === 'changed') return { ...run, colour: 'var(--draft)', text: tinted(styles.changedLine) };
  const unowned = run.kind === 'unowned';
  const lit = unowned ? highlighted === NO_OWNER : run.names.some((name) => name === highlighted);
  const dimmed = unowned ? { inlineClassName: styles.unownedText } : undefined;
  return {
    ...run,
    unlabelled: unowned,
    colour: colourOf(lit && !unowned ? highlighted : run.names[0]),
    className: clsx(lit && styles.highlightedLine, highlighted && !lit && styles.faded),
    text: lit ? tinted(styles.highlightedLine) : dimmed,
  };
}

export function OwnersGutter({ version, marks, highlighted, fights = NO_FIGHTS }: Props): ReactNode {
  const now = useNow(60_000);
  const bars = useMemo(
    () => [...fightBars(marks, fights), ...runsOf(marks, now).map((run) => barOf(run, highlighted))],
    [fights, marks, now, highlighted],
  );
  function cardAt(line: number): ReactNode {
    const mark = marks[line - 1];
    return (
      mark && (
        <OwnerCard fight={fightAt(mark, fights)} mark={mark}>
          {version && <LastValues version={version} mark={mark} />}
        </OwnerCard>
      )
    );
  }
  return <Gutter lineCount={marks.length} bars={bars} question="Who owns this line" cardAt={cardAt} />;
}
