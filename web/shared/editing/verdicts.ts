import type { Fate } from '#core/forecast/fate.ts';
import type { Tone } from '#web/ui/tone.ts';

export const VERDICTS: Record<Fate, { title: string; tone: Tone }> = {
  blocks: { title: 'Will block its owner', tone: 'bad' },
  reverted: { title: 'Will be reverted', tone: 'warn' },
  holds: { title: 'Holds until you resume', tone: 'warn' },
  unknown: { title: 'May not last', tone: 'neutral' },
  stays: { title: 'Will stay', tone: 'good' },
  'in-git': { title: 'In Git', tone: 'good' },
};
