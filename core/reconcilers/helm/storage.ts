import { decode, toUint8Array } from 'js-base64';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { parseJson } from '#core/json/text.ts';
import { type Json, type JsonObject, objectAt, stringAt } from '#core/json/value.ts';
import { createdAtOf, labelOf, refOf, resourceVersionOf, uidOf } from '#core/object/identity.ts';
import type { Lookup } from '#core/reconcilers/parent.ts';
import { decodeText } from '#core/yaml/decode.ts';

// Helm keeps each revision of a release in a Secret.

export const SECRET = { apiVersion: 'v1', kind: 'Secret' };
const MAX_UNPACKED = 32 * 2 ** 20;
/** Anyone can write any name into an annotation, and this one goes into a selector. */
const RELEASE_NAME = /^[a-z0-9][-a-z0-9.]{0,62}$/;

export interface Release {
  name: string;
  /** Where its objects go, which Flux lets differ from where it is stored. */
  namespace: string;
  revision: number;
  /** Changes whenever what is stored does. */
  version: string;
  manifest: string;
  /** The user's values. */
  config: JsonObject;
  /** Without its subcharts. */
  chart: JsonObject;
  /** Why this revision failed, in Helm's words, which may quote a Secret. */
  failure?: string;
  warnings: string[];
}

/** `deployed` is the last revision that was, or else the newest. One who knows the newest saves a request. */
type Wanted = 'deployed' | 'newest' | Revision;

export interface Revision {
  ref: ObjectRef;
  number: number;
  status: string;
}

/** Newest first. */
export async function revisionsOf(
  name: string,
  namespace: string,
  lookup: Lookup,
): Promise<(Revision & { uid: string; created: string })[]> {
  if (!RELEASE_NAME.test(name)) return [];
  const labelSelector = `owner=helm,name=${name}`;
  const secrets = await lookup.list(SECRET, { namespace, labelSelector, metadataOnly: true });
  return secrets
    .map((secret) => ({
      ref: refOf(secret),
      uid: uidOf(secret),
      created: createdAtOf(secret) ?? '',
      number: Number(labelOf(secret, 'version')),
      status: labelOf(secret, 'status') ?? 'unknown',
    }))
    .filter(({ number }) => Number.isInteger(number))
    .toSorted((a, b) => b.number - a.number);
}

/** The metadata of each installed release's newest Secret. The cluster leaves out the history, which is most of them. */
export async function newestRevisions(
  { namespace, name }: { namespace?: string; name?: string },
  lookup: Lookup,
): Promise<JsonObject[]> {
  if (name !== undefined && !RELEASE_NAME.test(name)) return [];
  const labelSelector = `owner=helm,status!=superseded,version,${name ? `name=${name}` : 'name'}`;
  const secrets = await lookup.list(SECRET, { namespace, labelSelector, metadataOnly: true });
  const newest = new Map(
    secrets
      .toSorted((a, b) => Number(labelOf(a, 'version')) - Number(labelOf(b, 'version')))
      .map((secret) => [`${refOf(secret).namespace}/${labelOf(secret, 'name')}`, secret]),
  );
  return [...newest.values()].filter((secret) => labelOf(secret, 'status') !== 'uninstalled');
}

function warningsOf(name: string, used: Revision, newest: Revision): string[] {
  if (newest.status === 'deployed') return [];
  const state = newest.status === 'failed' ? 'failed' : `is ${newest.status}`;
  const consequence =
    used === newest
      ? 'Some of its objects may not have been applied.'
      : `It may have changed some objects. They are compared with revision ${used.number}, the last that was deployed.`;
  return [`Revision ${newest.number} of the Helm release ${name} ${state}. ${consequence}`];
}

/** The cause is left out of a failure, since a parser quotes what it cannot read. */
async function unpack(secret: JsonObject, lookup: Lookup): Promise<Json> {
  const { name } = refOf(secret);
  try {
    const packed = toUint8Array(decode(stringAt(secret, 'data', 'release') ?? ''));
    const release = parseJson(decodeText(await lookup.gunzip(packed, MAX_UNPACKED)));
    if (stringAt(release, 'name') !== undefined) return release;
  } catch (error) {
    if (isFailure(error, 'too-large'))
      throw new Failure('too-large', `The Helm release in the Secret ${name} is not read. ${error.message}`);
  }
  throw new Failure('invalid', `The Secret ${name} does not hold a Helm release that can be read.`);
}

async function readStored(name: string, namespace: string, lookup: Lookup, wanted: Wanted): Promise<Release> {
  const revisions = typeof wanted === 'object' ? [wanted] : await revisionsOf(name, namespace, lookup);
  const [newest] = revisions;
  if (!newest) {
    throw new Failure(
      'not-found',
      `The namespace ${namespace} has no Secret of the Helm release ${name}. It was uninstalled, or Helm stores it elsewhere.`,
    );
  }
  if (newest.status === 'uninstalled')
    throw new Failure('not-found', `The Helm release ${name} was uninstalled, and left this object behind.`);

  // An upgrade starts from the same revision.
  const used = revisions.find(({ status }) => wanted === 'newest' || status === 'deployed') ?? newest;
  const secret = await lookup.get(used.ref);
  const stored = await unpack(secret, lookup);
  return {
    name,
    namespace: stringAt(stored, 'namespace') || namespace,
    revision: used.number,
    version: [uidOf(secret), resourceVersionOf(secret), newest.number, newest.status].join(' '),
    manifest: stringAt(stored, 'manifest') ?? '',
    config: objectAt(stored, 'config'),
    chart: objectAt(stored, 'chart'),
    failure: used.status === 'failed' ? stringAt(stored, 'info', 'description') : undefined,
    warnings: warningsOf(name, used, newest),
  };
}

export function readRelease(
  name: string,
  namespace: string,
  lookup: Lookup,
  wanted: Wanted = 'deployed',
): Promise<Release> {
  return readStored(name, namespace, lookup, wanted).catch((error: unknown) => {
    if (!isFailure(error, 'forbidden')) throw error;
    throw new Failure(
      'forbidden',
      `Helm keeps the release ${name} in a Secret. To read it, you need the right to list and get Secrets in the namespace ${namespace}.`,
    );
  });
}
