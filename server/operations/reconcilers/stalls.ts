import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { nameOf, refOf } from '#core/object/identity.ts';
import type { PauseOption } from '#core/pause/switches.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';
import { countOf, listOf } from '#core/words.ts';

const MOST_NAMED = 5;

function namesOf(stalled: ObjectRef[]): string {
  const names = stalled.map(({ namespace, name }) => `${namespace}/${name}`);
  return listOf(names, MOST_NAMED);
}

interface Stalls {
  sentence: string;
  /** Absent if they could not be listed. */
  count?: number;
}

/** The reconcilers that wait for the paused one, if any may. Finding them takes a list of their kind. */
export async function stallsOf(
  { definition, target, context }: PauseOption,
  lookup: Lookup,
): Promise<Stalls | undefined> {
  const stalls = definition.kind === 'stop' && reconcilerTypeOf(refOf(target))?.stalls;
  if (!stalls) return undefined;
  const lead = `After the next commit, what depends on ${nameOf(refOf(target))} stalls too`;
  try {
    const stalled = await stalls(target, (context && lookup.management?.()) || lookup);
    return stalled.length > 0
      ? { sentence: `${lead}: ${namesOf(stalled)}.`, count: stalled.length }
      : undefined;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { sentence: `${lead}. Kadastre could not look for that.` };
  }
}

export async function withStalls(view: SwitchView, option: PauseOption, lookup: Lookup): Promise<SwitchView> {
  const { sentence, count } = (await stallsOf(option, lookup)) ?? {};
  if (!sentence) return view;
  const reach = count ? `${view.reach}, and ${countOf(count, 'dependant')}` : view.reach;
  return { ...view, effect: `${view.effect} ${sentence}`, reach };
}
