import { type ReactNode, useMemo } from 'react';
import { legendOf } from '#core/blame/legend.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { NO_OWNER } from '#core/blame/runs.ts';
import { Kbd } from '#web/ui/kbd.tsx';
import styles from './legend.module.css';
import { colourOf, type Palette } from '#web/ui/owner-palette.ts';

interface Props {
  marks: LineMark[];
  palette: Palette;
  highlighted?: string;
  onHighlight: (name: string | undefined) => void;
}

export function Legend({ marks, palette, highlighted, onHighlight }: Props): ReactNode {
  const { owners, unowned } = useMemo(() => legendOf(marks), [marks]);
  const entries = [...owners, ...(unowned > 0 ? [{ name: NO_OWNER, count: unowned }] : [])];
  // An owner that loses its last field while highlighted must still be there to switch off.
  if (highlighted && !entries.some(({ name }) => name === highlighted))
    entries.push({ name: highlighted, count: 0 });
  return (
    <fieldset className={styles.legend} aria-label="Owners">
      {entries.map(({ name, count }) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === highlighted}
          onClick={() => onHighlight(name === highlighted ? undefined : name)}
        >
          <i style={{ background: colourOf(palette, name) }} />
          <bdi>{name}</bdi> <span>{count}</span>
        </button>
      ))}
      <p className={styles.hint}>
        <Kbd>Alt O</Kbd> who owns this line
      </p>
    </fieldset>
  );
}
