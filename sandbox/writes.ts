import { isObject, type JsonObject, stringAt } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { readYamlDocuments } from '#core/yaml/read.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { applyObject, objectPath } from '#server/cluster/resources/objects.ts';

/** The sandbox plays other programs, so it writes as they do: under their names, and mostly not by apply. */
export interface Writer {
  manager: string;
  subresource?: string;
}

export interface NewEvent {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

/** A time as Kubernetes writes it, in whole seconds. */
export function timestamp(date = new Date()): string {
  return date.toISOString().replace(/\.\d+Z$/, 'Z');
}

export function objectsOf(yaml: string): JsonObject[] {
  return readYamlDocuments(yaml)
    .map(({ value }) => value)
    .filter(isObject);
}

export async function applyAll(client: ClusterClient, yaml: string, manager: string): Promise<void> {
  for (const object of objectsOf(yaml)) await applyObject(client, object, { manager });
}

export async function create(client: ClusterClient, object: JsonObject, manager: string): Promise<void> {
  const path = (await objectPath(client, refOf(object))).slice(0, -1);
  await client.request({ method: 'POST', path, query: { fieldManager: manager }, body: object });
}

export async function mergePatch(
  client: ClusterClient,
  object: JsonObject,
  patch: JsonObject,
  { manager, subresource }: Writer,
): Promise<JsonObject> {
  const path = await objectPath(client, refOf(object));
  const reply = await client.request({
    method: 'PATCH',
    path: subresource ? [...path, subresource] : path,
    query: { fieldManager: manager },
    contentType: 'application/merge-patch+json',
    body: patch,
  });
  return reply.body;
}

const CLOCK_OFFSET = BigInt(Date.now()) * 1_000_000n - process.hrtime.bigint();

/** An Event's name ends in this, which orders those of one second. */
const nanosecondsNow = (): bigint => CLOCK_OFFSET + process.hrtime.bigint();

export async function recordEvent(
  client: ClusterClient,
  about: JsonObject,
  component: string,
  details: NewEvent,
): Promise<void> {
  const { apiVersion, kind, name } = refOf(about);
  const namespace = stringAt(about, 'metadata', 'namespace') ?? 'default';
  const now = timestamp();
  const event = {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { namespace, name: `${name.slice(0, 200)}.${nanosecondsNow().toString(16)}` },
    involvedObject: { apiVersion, kind, namespace, name, uid: uidOf(about) },
    source: { component },
    firstTimestamp: now,
    lastTimestamp: now,
    count: 1,
    ...details,
  };
  // A failure is ignored, as controllers do: a namespace that is being deleted refuses Events.
  await create(client, event, component).catch(() => {});
}
