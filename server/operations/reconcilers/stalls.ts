import type { ObjectRef } from '#core/api/common.ts';
import { isFailure } from '#core/api/failure.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { refOf } from '#core/object/identity.ts';
import type { PauseOption } from '#core/pause/switches.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { reconcilerTypeOf } from '#core/reconcilers/tools.ts';

const MOST_NAMED = 5;

function namesOf(stalled: ObjectRef[]): string {
  const names = stalled.slice(0, MOST_NAMED).map(({ namespace, name }) => `${namespace}/${name}`);
  const more = stalled.length - names.length;
  return `${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** Adds to a switch's words the reconcilers that wait for the paused one. Finding them takes a list of their kind. */
export async function withStalls<Words extends Pick<SwitchView, 'effect' | 'reach'>>(
  words: Words,
  { definition, target, context }: PauseOption,
  lookup: Lookup,
): Promise<Words> {
  const stalls = definition.kind === 'stop' && reconcilerTypeOf(refOf(target))?.stalls;
  if (!stalls) return words;
  const effect = `${words.effect} After the next commit, what depends on it stalls too`;
  try {
    const stalled = await stalls(target, (context && lookup.management?.()) || lookup);
    if (stalled.length === 0) return words;
    const reach = `${words.reach}, and ${stalled.length} ${stalled.length === 1 ? 'dependant' : 'dependants'}`;
    return { ...words, effect: `${effect}: ${namesOf(stalled)}.`, reach };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { ...words, effect: `${effect}. Kadastre could not look for that.` };
  }
}
