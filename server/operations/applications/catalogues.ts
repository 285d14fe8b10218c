import type { Application, ApplicationRef, Member, Run, Standing } from '#core/api/applications.ts';
import type { KindRef, ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { destinationsOf } from '#core/applications/destinations.ts';
import { BUNDLE } from '#core/applications/kinds.ts';
import { asMember, standingOf } from '#core/applications/health.ts';
import { runOf } from '#core/applications/run.ts';
import {
  bundleNameOf,
  ID_LABEL,
  isBeingDeleted,
  namespacesTouched,
  parentRef,
  RECORD,
  recordedScope,
} from '#core/bundle/apply-set.ts';
import type { JsonObject } from '#core/json/value.ts';
import { describeRef, groupOf, refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import { isResumable } from '#core/pause/resume-steps.ts';
import { isOn, stopSwitchesOf } from '#core/pause/switches.ts';
import type { ApplicationType, Contents } from '#core/reconcilers/application-type.ts';
import type { ReconcilerType } from '#core/reconcilers/tool.ts';
import { RECONCILER_TYPES } from '#core/reconcilers/tools.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { listMembers } from '#server/operations/bundle/apply-set.ts';
import { lookupIn } from '#server/operations/reconcilers/lookup.ts';
import { knownSwitches } from '#server/operations/reconcilers/reconcilers.ts';

// Where applications come from: each tool that has them, and Kadastre's own bundles.

/** An application as a list gives it, with no further request. */
export interface Entry {
  application: Application;
  /** Where it is known to deploy. */
  namespaces: (string | undefined)[];
  /** Its contents may show more namespaces. */
  isOpaque?: boolean;
  makes?: ObjectRef;
  fetcher?: ObjectRef;
  run?: Run;
  /** Fails if its members cannot be known. One with no `state` has yet to be read. */
  contents: () => Promise<{ members: (Member | { ref: ObjectRef })[]; standing?: Partial<Standing> }>;
}

export interface Catalogue {
  kind: KindRef;
  list: (client: ClusterClient, namespace?: string) => Promise<Entry[]>;
  get: (client: ClusterClient, ref: ApplicationRef) => Promise<Entry>;
}

/** Only names are kept, and a key is one version of one application, so nothing here goes stale. */
const contentsCache = createClientCache<Contents>(30 * 60_000);

function toolCatalogue(type: ReconcilerType, tool: ApplicationType, kind: KindRef): Catalogue {
  function entryOf(client: ClusterClient, object: JsonObject): Entry {
    const { namespace = '', ...ref } = refOf(object);
    const switches = knownSwitches(client);
    const isRemote = type.appliesRemotely?.(object);
    const listed = type.members?.(object);

    async function read(): Promise<Contents> {
      const { readContents } = tool;
      if (isRemote) throw new Failure('unavailable', 'They are in another cluster.');
      if (listed) return { members: listed };
      if (!readContents) throw new Failure('not-found', 'It has not listed them yet.');
      const version = `${uidOf(object)} ${resourceVersionOf(object)}`;
      return contentsCache.get(client, version, () => readContents(object, lookupIn(client)));
    }

    return {
      application: {
        ref: { ...ref, namespace },
        ...standingOf(object, tool.standing(object)),
        paused: stopSwitchesOf(object, switches).some((option) => isOn(option) && isResumable(option)),
      },
      namespaces: destinationsOf(type, object),
      isOpaque: !isRemote && !listed && !!tool.readContents,
      makes: isRemote ? undefined : tool.makes?.(object),
      fetcher: tool.fetcher?.(object),
      run: tool.trigger && runOf(object, tool.trigger, switches),
      async contents() {
        const { members, standing } = await read();
        return { members: members.map((each) => ({ ref: each })), standing };
      },
    };
  }

  return {
    kind,
    async list(client, namespace) {
      const lookup = lookupIn(client);
      const objects = await (tool.list?.({ namespace }, lookup) ?? lookup.list(kind, { namespace }));
      return objects.map((object) => entryOf(client, object));
    },
    async get(client, ref) {
      const lookup = lookupIn(client);
      const [object] = tool.list ? await tool.list(ref, lookup) : [await lookup.get(ref)];
      if (!object) throw new Failure('not-found', `There is no ${describeRef(ref)}.`);
      return entryOf(client, object);
    },
  };
}

function bundleEntry(client: ClusterClient, record: JsonObject): Entry {
  const parent = refOf(record);
  const scope = recordedScope(record);
  return {
    application: {
      ref: { ...BUNDLE, namespace: parent.namespace ?? '', name: bundleNameOf(record) ?? '' },
      paused: false,
      ...(isBeingDeleted(record)
        ? { state: 'warning', message: 'Its deletion was begun, and has not finished.' }
        : { state: 'healthy' }),
    },
    namespaces: namespacesTouched(record),
    contents: async () => ({ members: (await listMembers(client, parent, scope)).map(asMember) }),
  };
}

const bundles: Catalogue = {
  kind: BUNDLE,
  async list(client, namespace) {
    const records = await lookupIn(client).list(RECORD, { namespace, labelSelector: ID_LABEL });
    return records.filter(bundleNameOf).map((record) => bundleEntry(client, record));
  },
  get: async (client, { name, namespace }) =>
    bundleEntry(client, await lookupIn(client).get(parentRef(name, namespace))),
};

export const CATALOGUES: Catalogue[] = [
  ...RECONCILER_TYPES.flatMap((type) => {
    const { application, kinds } = type;
    return application ? kinds.map((kind) => toolCatalogue(type, application, kind)) : [];
  }),
  bundles,
];

export function catalogueOf({ apiVersion, kind }: KindRef): Catalogue {
  const found = CATALOGUES.find(
    (each) => each.kind.kind === kind && groupOf(each.kind.apiVersion) === groupOf(apiVersion),
  );
  if (found) return found;
  const known = CATALOGUES.map((each) => `${each.kind.kind} (${each.kind.apiVersion})`).join(', ');
  throw new Failure('invalid', `${kind} in ${apiVersion} is no kind of application. These are: ${known}.`);
}
