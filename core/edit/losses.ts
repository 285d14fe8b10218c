import type { Owner } from '#core/api/common.ts';
import { allClaims } from '#core/fields/claims.ts';
import { distinctOwners, type Entry, entriesOf } from '#core/fields/entries.ts';
import {
  covers,
  difference,
  type FieldSet,
  filter,
  intersection,
  pathsOf,
  setOf,
  touches,
} from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { commonLength, type FieldPath } from '#core/fields/path.ts';
import { equal, type JsonObject } from '#core/json/value.ts';
import type { Difference } from './diff.ts';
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

type Changed = Pick<Difference, 'op' | 'path'>;

/** What an entry held. If it knew the fields by other names, `standsFor` has the changed paths that they may be. */
export interface Claim extends Entry {
  standsFor?: FieldPath[];
}

/** The changes that may have cost a claim on `path`, which none of them names. */
function suspects(live: JsonObject, { apiVersion }: Entry, path: FieldPath, changes: Changed[]): FieldPath[] {
  // A renamed field is not a new one, nor one that has the same name at both versions.
  const namesakes = entriesOf(live).filter((entry) => entry.apiVersion === apiVersion);
  const mayBeRenamed = (change: Changed): boolean =>
    change.op !== 'add' && !namesakes.some(({ fields }) => touches(fields, change.path));
  const renamed = apiVersion === live.apiVersion ? [] : changes.filter(mayBeRenamed);
  const paths = (renamed.length > 0 ? renamed : changes).map((change) => change.path);
  const nearness = paths.reduce((best, other) => Math.max(best, commonLength(path, other)), 0);
  return paths.filter((other) => commonLength(path, other) === nearness);
}

/** Each lost claim that lies outside the changed paths, as that of an entry at another API version does. */
export function strayLosses(live: JsonObject, entries: Entry[], lost: FieldSet, changes: Changed[]): Claim[] {
  const changed = setOf(changes.filter(({ op }) => op !== 'reorder').map(({ path }) => path));
  const strays = filter(lost, (path) => !covers(changed, path));
  return entries.flatMap((entry) =>
    pathsOf(intersection(strays, entry.fields)).map((path) => ({
      ...entry,
      fields: setOf([path]),
      standsFor: suspects(live, entry, path, changes),
    })),
  );
}

export const isClaimOn = ({ fields, standsFor }: Claim, path: FieldPath): boolean =>
  touches(standsFor ? setOf(standsFor) : fields, path);

/** Who loses something to each difference. */
export function losersOf(probe: Probe, differences: Difference[]): Owner[][] {
  const { live, manager } = probe;
  const others = othersOn(live, manager);
  const strays = strayLosses(live, others, lossesOf(probe).real, differences);
  return differences.map(({ op, path }) => {
    // What another version calls by the name of a new field is a different field.
    const holders = others.filter(
      ({ apiVersion }) => op !== 'reorder' && (op !== 'add' || apiVersion === live.apiVersion),
    );
    return distinctOwners([...holders, ...strays].filter((claim) => isClaimOn(claim, path)));
  });
}
