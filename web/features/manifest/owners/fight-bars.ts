import type { Fight } from '#core/api/timeline.ts';
import type { LineMark } from '#core/blame/line-mark.ts';
import { isWithin } from '#core/fields/path.ts';
import styles from '../gutter/gutter.module.css';
import { type Bar, tinted } from '../gutter/gutter.tsx';

export const fightAt = ({ path }: LineMark, fights: Fight[]): Fight | undefined =>
  fights.find((fight) => isWithin(path, fight.path));

/** These stand in for the owner's bars, since the owner of such a line is only the last to have written it. */
export function fightBars(marks: LineMark[], fights: Fight[]): Bar[] {
  return fights.flatMap((fight) => {
    const isIn = (mark: LineMark): boolean => !mark.changed && isWithin(mark.path, fight.path);
    const start = marks.findIndex(isIn) + 1;
    if (start === 0) return [];
    const end = marks.findLastIndex(isIn) + 1;
    const label = `⇄ flipped ${fight.flips} times`;
    return [{ start, end, kind: 'fight', label, colour: 'var(--warn)', text: tinted(styles.driftLine) }];
  });
}
