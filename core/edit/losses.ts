import { allClaims } from '#core/fields/claims.ts';
import { type Entry, entriesOf } from '#core/fields/entries.ts';
import { difference, type FieldSet, filter } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import type { FieldPath } from '#core/fields/path.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import type { Probe } from './probe.ts';

export function othersOn(object: JsonObject, manager: string): Entry[] {
  return entriesOf(object).filter((entry) => entry.manager !== manager);
}

/**
 * The claims that others lose in the probe. Those on a value that stays are `needless`, and are given back:
 * a Service keeps a deleted `clusterIP`, for one, yet its owner loses it.
 */
export function lossesOf({ manager, live, outcome, shape }: Probe): { real: FieldSet; needless: FieldSet } {
  // Taken together, since the server merges old Update entries into one.
  const lost = difference(allClaims(othersOn(live, manager)), allClaims(othersOn(outcome, manager)));
  const stays = (path: FieldPath): boolean => {
    const was = locate(live, shape, path);
    return was !== undefined && equal(was.value, locate(outcome, shape, path)?.value);
  };
  const needless = filter(lost, stays);
  return { real: difference(lost, needless), needless };
}
