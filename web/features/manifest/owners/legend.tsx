import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { legendOf } from '#core/blame/legend.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { NO_OWNER } from '#core/blame/runs.ts';
import { Button } from '#web/ui/button.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import styles from './legend.module.css';
import { LongName } from '#web/ui/long-name.tsx';
import { colourOf } from '#web/ui/owner-colour.ts';

/** With more owners, the hint might be all that a third row holds. */
const MOST_WITH_HINT = 6;

interface Props {
  marks: LineMark[];
  highlighted?: string;
  onHighlight: (name: string | undefined) => void;
}

export function Legend({ marks, highlighted, onHighlight }: Props): ReactNode {
  const { owners, unowned } = useMemo(() => legendOf(marks), [marks]);
  const entries = [...owners, ...(unowned > 0 ? [{ name: NO_OWNER, count: unowned }] : [])];
  // An owner that loses its last field while highlighted must still be there to switch off.
  if (highlighted && !entries.some(({ name }) => name === highlighted))
    entries.push({ name: highlighted, count: 0 });

  const rows = useRef<HTMLFieldSetElement>(null);
  const [overflows, setOverflows] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  useEffect(() => {
    const element = rows.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setOverflows(element.scrollHeight > element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [entries.length]);

  return (
    <>
      <fieldset ref={rows} className={styles.legend} data-unfolded={unfolded} aria-label="Owners">
        {entries.map(({ name, count }) => (
          <button
            key={name}
            type="button"
            aria-label={`${name} ${count}`}
            aria-pressed={name === highlighted}
            onClick={() => onHighlight(name === highlighted ? undefined : name)}
          >
            <i style={{ background: colourOf(name === NO_OWNER ? undefined : name) }} />
            <LongName>{name}</LongName> <span>{count}</span>
          </button>
        ))}
        {entries.length <= MOST_WITH_HINT && (
          <p className={styles.hint}>
            <Kbd>Alt O</Kbd> who owns this line
          </p>
        )}
      </fieldset>
      {(overflows || unfolded) && (
        <Button variant="ghost" size="small" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? 'Fewer' : `All ${owners.length} owners`}
        </Button>
      )}
    </>
  );
}
