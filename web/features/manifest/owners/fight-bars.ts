import type { Fight } from '#core/api/timeline.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { NO_OWNER, ownerNames } from '#core/blame/runs.ts';
import { isWithin } from '#core/fields/path.ts';
import { colourOf } from '#web/ui/owner-colour.ts';
import styles from '../gutter/gutter.module.css';
import { type Bar, tinted } from '../gutter/gutter.tsx';

export const fightAt = ({ path }: LineMark, fights: Fight[]): Fight | undefined =>
  fights.find((fight) => isWithin(path, fight.path));

/** These take the place of the owner's bars. They name whoever holds the field for now. */
export function fightBars(marks: LineMark[], fights: Fight[]): Bar[] {
  return fights.flatMap((fight) => {
    const isIn = (mark: LineMark): boolean => !mark.changed && isWithin(mark.path, fight.path);
    const start = marks.findIndex(isIn) + 1;
    if (start === 0) return [];
    const end = marks.findLastIndex(isIn) + 1;
    const [owner] = ownerNames(marks.find((mark) => isIn(mark) && mark.owners.length > 0)?.owners ?? []);
    const label = `⇄ ${owner ?? NO_OWNER} · ${fight.flips} flips`;
    return [{ start, end, kind: 'fight', label, colour: colourOf(owner), text: tinted(styles.driftLine) }];
  });
}
