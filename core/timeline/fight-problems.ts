import type { Problem } from '#core/api/health.ts';
import type { Fight } from '#core/api/timeline.ts';
import { describePath } from '#core/fields/path.ts';
import { groupBy } from '#core/group-by.ts';
import { countOf } from '#core/words.ts';
import { describeFight } from './alert-words.ts';

/** The `reason` of such a problem. */
export const FIGHT = 'FieldFight';

/** One problem for each object, named after the first of its fights. */
export function problemsOfFights(fights: Fight[]): Problem[] {
  return [...groupBy(fights, ({ uid }) => uid).values()].flatMap(([fight, ...others]): Problem[] => {
    if (!fight) return [];
    const { object, uid, since, path } = fight;
    const more = others.length > 0 ? ` The fight is also over ${countOf(others.length, 'other field')}.` : '';
    return [
      {
        object,
        uid,
        state: 'warning',
        label: 'Fought over',
        reason: FIGHT,
        message: `${describeFight(fight)}.${more}`,
        since,
        steps: [{ type: 'fight', object, field: describePath(path) }],
      },
    ];
  });
}
