import { randomBytes } from 'node:crypto';
import { isFailure } from '#core/api/failure.ts';
import { isObject, type JsonObject } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { subjectOf } from '#core/timeline/remembered/events.ts';
import { type Deed, whoEvent } from '#core/timeline/who.ts';
import { createClientCache } from '#server/cluster/cache.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { userName } from '#server/cluster/resources/user-name.ts';
import { contains, keyOf } from '#server/record/scope.ts';
import type { Scope } from '#server/record/store.ts';
import { within } from '#server/within.ts';

/** A write waits this long for its Event, so that a timeline read just after it has the name. */
const PATIENCE_MS = 200;
/** After this the Event is given up, so that it does not keep a command from ending. */
const TIMEOUT_MS = 3000;

const users = createClientCache<string | undefined>(60_000);
/** The namespaces that have lately refused an Event, so that a large bundle does not fill the audit log with refusals. */
const refusals = createClientCache<Set<string>>(60_000);

const shelfOf = (namespace = ''): string => `who/${namespace}`;

async function leaveEvent(client: ClusterClient, deed: Deed): Promise<void> {
  const [now, signal] = [new Date(), AbortSignal.timeout(TIMEOUT_MS)];
  const user = await users.get(client, '', () => userName(client, signal)).catch(() => undefined);
  const event = whoEvent(deed, user, now, randomBytes(4).toString('hex'));
  const { namespace = '', name } = refOf(event);
  client.record.keep(shelfOf(refOf(deed.object).namespace), name, event);
  void client.record.flush();

  const refusing = await refusals.get(client, '', async () => new Set());
  if (refusing.has(namespace)) return;
  const path = ['api', 'v1', 'namespaces', namespace, 'events'];
  await client
    .request({ method: 'POST', path, query: { fieldManager: 'kadastre' }, body: event, signal })
    .catch((error: unknown) => isFailure(error, 'forbidden') && refusing.add(namespace));
}

/** Says in an Event who has just written, and why. The write stands whatever happens here, so this never throws. */
export async function signWrite(client: ClusterClient, deed: Deed): Promise<void> {
  await within(
    PATIENCE_MS,
    leaveEvent(client, deed).catch(() => undefined),
  );
}

/** Copies of this user's own Events, as the cluster keeps one for only an hour, or may have refused it. */
export async function keptEvents(client: ClusterClient, scope: Scope): Promise<JsonObject[]> {
  const key = keyOf(scope);
  const events = [...(await client.record.kept(shelfOf(key[0]))).values()].filter(isObject);
  return events.filter((event) => contains(key, keyOf({ object: subjectOf(event).object })));
}
