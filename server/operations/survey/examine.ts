import type { ManualFinding, PausedFinding } from '#core/api/survey.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { parentsOf } from '#core/reconcilers/chain.ts';
import { deployerOf } from '#core/survey/deployer.ts';
import { manualChangesOn, mayHaveManualChanges } from '#core/survey/manual.ts';
import { pauseSieve, pausesOn } from '#core/survey/paused.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { getObject } from '#server/cluster/resources/objects.ts';
import { shapeOf } from '#server/cluster/resources/shapes.ts';
import { lastAppliedOf } from '#server/operations/reconcilers/forecast.ts';
import { lookupIn, remembering } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import { createSourceReader } from '#server/operations/source/reader.ts';

/** For all sources together. One that takes longer is there for the next scan. */
const SOURCE_PATIENCE_MS = 5000;

export interface Findings {
  paused: PausedFinding[];
  manual: ManualFinding[];
}

/** `whole` says that the object was listed in full, and not only its metadata. */
export interface Examiner {
  /** Costs no request. */
  suspects(listed: JsonObject, whole: boolean): boolean;
  examine(listed: JsonObject, whole: boolean): Promise<Findings>;
}

export function createExaminer(client: ClusterClient, signal: AbortSignal): Examiner {
  const definitions = knownSwitches(client);
  const lookup = remembering(lookupIn(client));
  const sources = createSourceReader(client, lookup, {
    patienceMs: SOURCE_PATIENCE_MS,
    withEarlier: true,
    withUpcoming: true,
  });
  const sieve = pauseSieve(definitions);
  const mayBePaused = (listed: JsonObject, whole: boolean): boolean =>
    whole ? pausesOn(listed, definitions, Date.now()).length > 0 : sieve(listed);

  return {
    suspects: (listed, whole) => mayBePaused(listed, whole) || mayHaveManualChanges(listed),
    async examine(listed, whole) {
      signal.throwIfAborted();
      const suspected = mayHaveManualChanges(listed);
      const parents = suspected ? await parentsOf(listed, lookup) : [];
      const deployed = suspected && deployerOf(listed, parents) !== undefined;
      if (!deployed && !mayBePaused(listed, whole)) return { paused: [], manual: [] };

      const object = whole ? listed : await getObject(client, refOf(listed), signal);
      const paused = pausesOn(object, definitions, Date.now());
      if (!deployed) return { paused, manual: [] };
      const evidence = {
        shape: await shapeOf(client, object),
        definitions,
        reading: await sources.read({ live: object, parents }),
        lastApplied: lastAppliedOf(object),
      };
      const finding = manualChangesOn(object, parents, evidence);
      return { paused, manual: finding ? [finding] : [] };
    },
  };
}
