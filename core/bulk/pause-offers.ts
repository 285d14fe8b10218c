import type { Outcome } from '#core/api/bulk.ts';
import type { SwitchView } from '#core/api/pause.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import { countOf, listOf } from '#core/words.ts';

/** A way to keep a selection's changes from being reverted. */
export interface PauseOffer {
  /** Completes "Pause …". */
  subject: string;
  /** Each pause once. */
  pauses: SwitchView[];
  /** By the name of the object. */
  switches: Map<string, SwitchView>;
}

const placeOf = ({ id, on }: SwitchView): string => `${id} ${describeRef(on)}`;

function offerOf(chosen: [string, SwitchView][]): PauseOffer {
  const switches = new Map(chosen);
  const pauses = [...new Map(chosen.map(([, view]) => [placeOf(view), view])).values()];
  const wide = pauses.filter(({ on }) => !switches.has(describeRef(on)));
  const narrow = pauses.filter((view) => !wide.includes(view));
  const each =
    narrow.length > 1
      ? [`${countOf(narrow.length, 'object')} one by one`]
      : narrow.map(({ on }) => nameOf(on));
  const subject = listOf([...wide.map((view) => view.subject), ...each]);
  return { subject, pauses, switches };
}

/**
 * First one pause for the objects that share a reconciler, then the narrowest switch for each. One that does harm
 * is never the first offer where there is another. A switch in another context is left to the object's own page.
 */
export function pauseOffers(outcomes: Outcome[]): PauseOffer[] {
  const exposed = outcomes.flatMap(({ ref, switches = [] }) => {
    const views = switches.filter(({ context }) => !context);
    return views[0] ? [{ name: describeRef(ref), narrowest: views[0], views }] : [];
  });
  if (exposed.length === 0) return [];
  const places = exposed.flatMap(({ views }) => views.map(placeOf));
  const isShared = (view: SwitchView): boolean =>
    places.indexOf(placeOf(view)) !== places.lastIndexOf(placeOf(view));
  const each = offerOf(exposed.map(({ name, narrowest }) => [name, narrowest]));
  const shared = offerOf(
    exposed.map(({ name, narrowest, views }) => [name, views.find(isShared) ?? narrowest]),
  );
  if (shared.pauses.length === each.pauses.length) return [each];
  return shared.pauses.some(({ harm }) => harm) ? [each, shared] : [shared, each];
}
