import { Toolbar } from 'radix-ui';
import { type ReactNode, useMemo } from 'react';
import type { Gap, TimelineEntry } from '#core/api/timeline.ts';
import { shortPath } from '#core/fields/path.ts';
import { layOut, type Mark, type Stretch } from '#core/timeline/shown/lanes.ts';
import { spanOf, stampOf, writerName } from '#core/timeline/shown/words.ts';
import { LongName } from '#web/ui/long-name.tsx';
import { colourOf } from '#web/ui/owner-colour.ts';
import styles from './lanes.module.css';

interface Props {
  entries: TimelineEntry[];
  gaps: Gap[];
  recording: boolean;
  pausedSince?: string[];
  now: number;
  chosen: string | undefined;
  onChoose: (id: string) => void;
}

const percent = (share: number): string => `${share * 100}%`;

function captionOf({ recorded, paused, from }: Stretch, now: number): string {
  if (paused) return recorded ? 'Paused' : 'Paused, not recorded';
  return recorded ? stampOf(from, now) : 'Not recorded';
}

function labelOf({ entries: [newest, ...older] }: Mark, now: number): string {
  if (!newest) return '';
  const [change] = newest.changes;
  const what = change ? shortPath(change.path) : (newest.note ?? newest.event);
  const when = spanOf({ from: older.at(-1)?.time, time: newest.time }, now);
  return `${when}: ${what}${older.length > 0 ? `, and ${older.length} more` : ''}`;
}

/** Git, the Events and the lane that several writers share are no manager. */
function managerOf(lane: string, marks: Mark[]): string | undefined {
  const entry = marks[0]?.entries[0];
  return entry?.manager !== undefined && writerName(entry) === lane ? lane : undefined;
}

/** A lane for each writer, over the stretches that were paused or not recorded. A mark leads to its entry. */
export function Lanes(props: Props): ReactNode {
  const { entries, gaps, recording, pausedSince, now, chosen, onChoose } = props;
  const { lanes, stretches } = useMemo(
    () => layOut({ entries, gaps, recording, pausedSince, now }),
    [entries, gaps, recording, pausedSince, now],
  );
  return (
    <section className={styles.lanes} aria-label="Changes by writer">
      <div className={styles.stretches}>
        {stretches.map((stretch) => (
          <div
            key={stretch.from}
            className={styles.stretch}
            style={{ left: percent(stretch.left), width: percent(stretch.width) }}
            data-recorded={stretch.recorded}
            data-paused={stretch.paused}
            title={`${captionOf(stretch, now)} until ${stampOf(stretch.to, now)}`}
          >
            <span>{captionOf(stretch, now)}</span>
          </div>
        ))}
        <span className={styles.now}>now</span>
      </div>
      {lanes.map(({ name, marks }) => (
        <div key={name} className={styles.lane} style={{ color: colourOf(managerOf(name, marks)) }}>
          <LongName>{name}</LongName>
          <Toolbar.Root className={styles.track} aria-label={name} loop={false}>
            {marks.map((mark) => {
              const id = mark.entries[0]?.id ?? '';
              return (
                <Toolbar.Button
                  key={id}
                  style={{ left: percent(mark.at) }}
                  title={labelOf(mark, now)}
                  aria-label={labelOf(mark, now)}
                  aria-current={mark.entries.some((entry) => entry.id === chosen) || undefined}
                  data-several={mark.entries.length > 1 || undefined}
                  onClick={() => onChoose(id)}
                />
              );
            })}
          </Toolbar.Root>
        </div>
      ))}
    </section>
  );
}
