import { type Fate, FATE_TITLES } from '#core/forecast/fate.ts';
import type { Tone } from '#web/ui/tone.ts';

export const VERDICTS: Record<Fate, { title: string; tone: Tone }> = {
  blocks: { title: FATE_TITLES.blocks, tone: 'bad' },
  reverted: { title: FATE_TITLES.reverted, tone: 'warn' },
  holds: { title: FATE_TITLES.holds, tone: 'warn' },
  unknown: { title: FATE_TITLES.unknown, tone: 'neutral' },
  stays: { title: FATE_TITLES.stays, tone: 'good' },
  'in-git': { title: FATE_TITLES['in-git'], tone: 'good' },
};
