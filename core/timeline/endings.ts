import type { SwitchView } from '#core/api/pause.ts';
import type { Fight } from '#core/api/timeline.ts';
import { isInForce } from '#core/pause/in-force.ts';
import { MANAGERS } from '#core/reconcilers/names.ts';

type Writer = { manager?: string };

const reconcilersNamed = ({ manager }: Writer): typeof MANAGERS =>
  MANAGERS.filter(
    (known) =>
      known.reconciles && (known.isPrefix ? manager?.startsWith(known.manager) : manager === known.manager),
  );

/** The switches that may stop one of these writers. None stops a script, or a person with kubectl. */
export function switchesAgainst(writers: Writer[], switches: SwitchView[]): SwitchView[] {
  if (writers.flatMap(reconcilersNamed).length === 0) return [];
  return switches.filter((view) => view.kind === 'protect' && !view.byNameOnly && !isInForce(view));
}

/** Whether one side applies the field from a source, so that dropping it there takes that side out. */
export const isSetFromSource = ({ sides, withheld }: Fight): boolean =>
  sides.some(
    (side) =>
      (withheld || side.value !== undefined) && reconcilersNamed(side).some(({ onlyField }) => !onlyField),
  );
