import type { SwitchView } from '#core/api/pause.ts';

export const isInForce = ({ pause }: SwitchView): boolean => pause !== undefined && pause.state !== 'undone';

/** The pauses that a resume lifts when it names no switch. */
export const ownPauses = (switches: SwitchView[]): SwitchView[] =>
  switches.filter((view) => (isInForce(view) || view.pause?.resuming) && view.pause?.forThisObject);
