import type { SwitchView } from '#core/api/pause.ts';
import { isInForce, ownPauses } from '#core/pause/in-force.ts';

/** What an object's one button does: lifts the pauses in `views`, or pauses with `main`. */
export function mainFlip(
  switches: SwitchView[],
): { main: SwitchView; views: SwitchView[]; paused: boolean; id?: string } | undefined {
  const ours = ownPauses(switches);
  if (ours[0]) return { main: ours[0], views: ours, paused: true };
  const [main] = switches;
  return main && { main, views: [main], paused: isInForce(main), id: main.id };
}

/** Such a pause is never made in one click. */
export const asksFirst = ({ harm, threat }: SwitchView): boolean => !!harm || !!threat;

export const KIND_LABELS: Record<SwitchView['kind'], string> = {
  stop: 'Stop its own work',
  protect: 'Protect it from what reconciles it',
};

export const pauseLabel = ({ subject }: SwitchView): string => `Pause ${subject}`;

export function resumeLabel(views: SwitchView[]): string {
  const [first] = views;
  if (!first) return 'Resume';
  if (views.length > 1) return `Resume all ${views.length} pauses`;
  if (first.pause?.resuming) return `Finish resuming ${first.subject}`;
  return isInForce(first) ? `Resume ${first.subject}` : `Forget the undone pause of ${first.subject}`;
}

/** A label says so itself when a switch covers one object alone. */
export const reachesFurther = ({ reach }: SwitchView): boolean => reach !== 'this object';
