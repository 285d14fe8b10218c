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

/** A switch's effect, with the reconcilers that wait for the paused one. Finding them takes a list of their kind. */
export async function effectWithStalls(
  { definition, target, context }: PauseOption,
  lookup: Lookup,
): Promise<SwitchView['effect']> {
  const { effect } = definition;
  const stalls = definition.kind === 'stop' && reconcilerTypeOf(refOf(target))?.stalls;
  if (!stalls) return effect;
  try {
    const stalled = await stalls(target, (context && lookup.management?.()) || lookup);
    return stalled.length === 0
      ? effect
      : `${effect} After the next commit, what depends on it stalls too: ${namesOf(stalled)}.`;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return `${effect} After the next commit, whatever depends on it stalls too. That could not be listed.`;
  }
}
