import pMap from 'p-map';
import type { KindRef } from '#core/api/common.ts';
import type { Resource } from '#core/api/discovery.ts';
import type { ManagerCount, SurveyEvent, SurveyScope, Unread } from '#core/api/survey.ts';
import { type JsonObject, listAt, stringAt } from '#core/json/value.ts';
import { describeRef, groupKindOf, refOf } from '#core/object/identity.ts';
import { markedTypes } from '#core/reconcilers/chain.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { hasSwitchInSpec } from '#core/survey/paused.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listPages } from '#server/cluster/resources/objects.ts';
import { assertNamespace, kindsToScan, scanKinds, unlessUnread } from '#server/cluster/resources/scan.ts';
import { eventsOf } from '#server/operations/event-stream.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';
import { createExaminer, type Findings, type Listed, type ScanOptions } from './examine.ts';
import { outsidePauses } from './pauses.ts';

/** Numerous, always changing, and never edited by people. */
const SKIPPED = new Set(['coordination.k8s.io/Lease', 'discovery.k8s.io/EndpointSlice']);
const PAGE_SIZE = 500;
const CONCURRENT_READS_PER_KIND = 2;

interface Tally {
  add(object: JsonObject): void;
  counts(): ManagerCount[];
}

/** Counts the objects of one kind by namespace and manager. A manager with several entries counts once. */
function createTally({ apiVersion, kind }: KindRef): Tally {
  const byNamespace = new Map<string | undefined, Map<string, number>>();
  return {
    add(object) {
      const namespace = stringAt(object, 'metadata', 'namespace');
      const byManager = byNamespace.get(namespace) ?? new Map<string, number>();
      byNamespace.set(namespace, byManager);
      const entries = listAt(object, 'metadata', 'managedFields');
      for (const manager of new Set(entries.map((entry) => stringAt(entry, 'manager') ?? ''))) {
        byManager.set(manager, (byManager.get(manager) ?? 0) + 1);
      }
    },
    counts: () =>
      [...byNamespace].flatMap(([namespace, byManager]) =>
        [...byManager].map(([manager, objects]) => ({ apiVersion, kind, namespace, manager, objects })),
      ),
  };
}

async function scan(
  client: ClusterClient,
  { namespace, secrets, isOnlyScan, onListed }: SurveyScope & ScanOptions,
  signal: AbortSignal,
  emit: (event: SurveyEvent) => void,
  caughtUp: () => Promise<void>,
): Promise<void> {
  if (namespace) await assertNamespace(client, namespace, signal);
  const listable = await kindsToScan(client, { namespace, verb: 'patch', fresh: true });
  const kinds = listable.kinds.filter((resource) =>
    isSecret(resource) ? secrets === 'true' : !SKIPPED.has(groupKindOf(resource)),
  );
  const examiner = createExaminer(client, signal, { isOnlyScan });
  const onUnread = (unread: Unread): void => emit({ type: 'unread', unread });
  const outside = outsidePauses(client, namespace, onUnread);

  async function findingsIn(page: Listed[], whole: boolean): Promise<Findings> {
    const found = await pMap(
      page.filter((listed) => examiner.suspects(listed, whole)),
      ({ object }) =>
        unlessUnread(describeRef(refOf(object)), () => examiner.examine(object, whole), onUnread),
      { concurrency: CONCURRENT_READS_PER_KIND },
    );
    return {
      paused: found.flatMap((each) => each?.paused ?? []),
      manual: found.flatMap((each) => each?.manual ?? []),
    };
  }

  async function surveyKind(resource: Resource): Promise<void> {
    const whole = hasSwitchInSpec(resource, knownSwitches(client));
    const options = { namespace, metadataOnly: !whole, pageSize: PAGE_SIZE, signal };
    const tally = createTally(resource);
    try {
      for await (const objects of listPages(client, resource, options)) {
        if (objects.length === 0) continue;
        for (const object of objects) {
          tally.add(object);
          onListed?.(object);
        }
        const page = objects.map((object) => ({ object, types: markedTypes(object) }));
        const [found, { reconcilers, paused }] = await Promise.all([findingsIn(page, whole), outside(page)]);
        emit({
          type: 'page',
          objects: objects.length,
          ...found,
          paused: [...found.paused, ...paused],
          reconcilers,
        });
        await caughtUp();
      }
    } finally {
      emit({ type: 'kind-done', counts: tally.counts() });
    }
  }

  emit({ type: 'started', at: new Date().toISOString(), kinds: kinds.length });
  listable.unread.forEach(onUnread);
  await scanKinds(kinds, surveyKind, onUnread);
  emit({ type: 'finished', at: new Date().toISOString() });
}

/** Keeps no object beyond its page. The signal cancels it, and so does leaving the loop that reads it. */
export function survey(
  client: ClusterClient,
  scope: SurveyScope & ScanOptions,
  signal?: AbortSignal,
): AsyncGenerator<SurveyEvent> {
  return eventsOf((emit, cancelled, caughtUp) => scan(client, scope, cancelled, emit, caughtUp), signal);
}
