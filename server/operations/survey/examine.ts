import type { ManualFinding, PausedFinding } from '#core/api/survey.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { markedTypes, parentsOf } from '#core/reconcilers/chain.ts';
import type { Parent } from '#core/reconcilers/parent.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { deployerOf } from '#core/survey/deployer.ts';
import { manualChangesOn, mayHaveManualChanges, mayLackFields } from '#core/survey/manual.ts';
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
  suspects(listed: Listed, whole: boolean): boolean;
  examine(listed: JsonObject, whole: boolean): Promise<Findings>;
}

/** An object of a page, with its `markedTypes`, which are much of the work of a scan. */
export interface Listed {
  object: JsonObject;
  types: ReconcilerType[];
}

const mayHaveSource = (types: ReconcilerType[]): boolean => types.some(({ recipe }) => recipe);

export interface ScanOptions {
  /** No scan follows in this process, so a build that this one does not wait for would only delay the exit. */
  isOnlyScan?: boolean;
  /** Sees each object that is listed, which may be its metadata alone. */
  onListed?: (object: JsonObject) => void;
}

export function createExaminer(
  client: ClusterClient,
  signal: AbortSignal,
  { isOnlyScan }: ScanOptions = {},
): Examiner {
  const definitions = knownSwitches(client);
  const lookup = remembering(lookupIn(client));
  const sources = createSourceReader(client, lookup, {
    patienceMs: SOURCE_PATIENCE_MS,
    withEarlier: true,
    withUpcoming: true,
  });
  const readySources = createSourceReader(
    isOnlyScan ? { ...client, repositories: undefined } : client,
    lookup,
    { patienceMs: 0 },
  );
  const sieve = pauseSieve(definitions);
  const mayBePaused = (listed: JsonObject, whole: boolean): boolean =>
    whole ? pausesOn(listed, definitions, Date.now()).length > 0 : sieve(listed);

  async function mayHaveDeletions(listed: JsonObject, parents: Parent[]): Promise<boolean> {
    const rendered = await readySources.rendered({ live: listed, parents });
    if (!rendered || rendered.apiVersion !== listed.apiVersion) return false;
    return mayLackFields(listed, rendered, await shapeOf(client, listed));
  }

  return {
    suspects: ({ object, types }, whole) =>
      mayBePaused(object, whole) || mayHaveSource(types) || mayHaveManualChanges(object),
    async examine(listed, whole) {
      signal.throwIfAborted();
      const isClaimed = mayHaveManualChanges(listed);
      const parents = isClaimed || mayHaveSource(markedTypes(listed)) ? await parentsOf(listed, lookup) : [];
      const suspected = isClaimed || (await mayHaveDeletions(listed, parents));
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
