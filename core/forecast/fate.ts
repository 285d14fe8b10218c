import type { Forecast } from '#core/api/edit.ts';

/** A verdict, or "holds" for a change that stays only as long as a pause does. */
export type Fate = Forecast['verdict'] | 'holds';

export const fateOf = ({ verdict, afterResume = verdict }: Forecast): Fate =>
  verdict === 'stays' && afterResume !== 'stays' ? 'holds' : verdict;
