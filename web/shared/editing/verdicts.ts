import type { Forecast } from '#core/api/edit.ts';
import type { Tone } from '#web/ui/tone.ts';

export const VERDICTS: Record<Forecast['verdict'], { title: string; tone: Tone }> = {
  blocks: { title: 'Will block its owner', tone: 'bad' },
  reverted: { title: 'Will be reverted', tone: 'warn' },
  unknown: { title: 'May not last', tone: 'neutral' },
  stays: { title: 'Will stay', tone: 'good' },
};
