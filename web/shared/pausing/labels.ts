import type { SwitchView } from '#core/api/pause.ts';

export const isInForce = ({ pause }: SwitchView): boolean => pause !== undefined && pause.state !== 'undone';

/** The pauses that a resume lifts when it names no switch. */
export const ownPauses = (switches: SwitchView[]): SwitchView[] =>
  switches.filter((view) => (isInForce(view) || view.pause?.resuming) && view.pause?.forThisObject);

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
