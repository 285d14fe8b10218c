import type { Forecast } from '#core/api/edit.ts';

/** A verdict, "holds" for a change that stays only as long as a pause does, or "in-git" for one that Git has too. */
export type Fate = Forecast['verdict'] | 'holds' | 'in-git';

export function fateOf({ verdict, afterResume = verdict, inSource }: Forecast): Fate {
  if (verdict !== 'stays') return verdict;
  if (afterResume !== 'stays') return 'holds';
  return inSource === 'git' ? 'in-git' : verdict;
}

export const FATE_TITLES: Record<Fate, string> = {
  blocks: 'Will block its owner',
  reverted: 'Will be reverted',
  holds: 'Holds until you resume',
  unknown: 'May not last',
  stays: 'Will stay',
  'in-git': 'In Git',
};
