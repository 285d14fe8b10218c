import type { SwitchView } from '#core/api/pause.ts';
import type { Fight, TimelineEntry } from '#core/api/timeline.ts';
import { toolManagerOf } from '#core/managers/describe.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';
import type { Manager } from '#core/reconcilers/tool.ts';

type Writer = Pick<TimelineEntry, 'manager' | 'writer'>;

const RESERVED = new Set(MANAGERS.flatMap(({ onlySwitch }) => onlySwitch ?? []));

function reconcilerOf({ manager, writer }: Writer): Manager | undefined {
  const known = manager === undefined ? undefined : toolManagerOf(writer ?? { manager });
  return known?.reconciles && known;
}

export const isReconciler = (writer: Writer): boolean => reconcilerOf(writer) !== undefined;

/**
 * The switches that may stop one of these writers, whether or not they are in force. None stops a script or a
 * person with kubectl, and pausing Flux does not stop an autoscaler.
 */
export function switchesAgainst(writers: Writer[], switches: SwitchView[]): SwitchView[] {
  const reconcilers = writers.flatMap((writer) => reconcilerOf(writer) ?? []);
  const stopsOne = ({ id }: SwitchView): boolean =>
    reconcilers.some(({ onlySwitch }) => (onlySwitch ? id === onlySwitch : !RESERVED.has(id)));
  return switches.filter((view) => view.kind === 'protect' && !view.byNameOnly && stopsOne(view));
}

/** Whether one side applies the field from a source, so that dropping it there takes that side out. */
export const isSetFromSource = ({ sides, withheld }: Fight): boolean =>
  sides.some((side) => {
    const reconciler = reconcilerOf(side);
    return reconciler && !reconciler.onlyField && (withheld || side.value !== undefined);
  });
