import { isFailure } from '#core/api/failure.ts';
import { dig, isObject, type Json, type JsonObject, listAt } from '#core/json/value.ts';
import { hiddenIn, scrub } from '#core/secrets/scrub.ts';
import type { ClusterClient, ClusterReply, ClusterRequest } from '#server/cluster/client.ts';

/**
 * Takes a Secret's values out of what the cluster says about a request. The transport passes every refusal and
 * warning through it, so no code above has a value to give away.
 */
export interface Scrubber {
  reply(reply: ClusterReply): ClusterReply;
  refusal(status: JsonObject): Promise<JsonObject>;
}

const NOTHING_TO_HIDE: Scrubber = { reply: (reply) => reply, refusal: async (status) => status };

type Send = ClusterClient['request'];

const SECRET = /^api\/v1\/namespaces\/[^/]+\/secrets\/[^/]+$/;

/** The API server's own opening, by which a denial is known. A value such as "webhook" must not spoil it. */
const OPENING =
  /^(Internal error occurred: |secrets "[^"]*" is forbidden: )?(admission webhook "[^"]*" denied the request|failed calling webhook "[^"]*"|ValidatingAdmissionPolicy '[^']*' (with binding '[^']*' )?denied request)/;

/** A Status, or any part of one, with every message scrubbed. */
function scrubStatus<Part extends Json>(part: Part, values: string[]): Part {
  if (Array.isArray(part)) return part.map((child) => scrubStatus(child, values)) as Part;
  if (!isObject(part)) return part;
  const entries = Object.entries(part).map(([key, child]) => {
    if (key !== 'message' || typeof child !== 'string') return [key, scrubStatus(child, values)];
    const [opening = ''] = OPENING.exec(child) ?? [];
    return [key, opening + scrub(child.slice(opening.length), values)];
  });
  return Object.fromEntries(entries) as Part;
}

/** A manifest, or the values of a JSON Patch. */
function objectsIn(body: Json | undefined): JsonObject[] {
  return [body, ...listAt(body).map((operation) => dig(operation, 'value'))].filter(isObject);
}

async function stored(send: Send, { path, signal }: ClusterRequest): Promise<JsonObject> {
  try {
    return (await send({ path, signal })).body;
  } catch (error) {
    if (isFailure(error, 'not-found', 'forbidden')) return {};
    throw error;
  }
}

/** Admission is shown the stored Secret as well as the one that is sent, so a write to one reads it first. */
export async function scrubberFor(request: ClusterRequest, send: Send): Promise<Scrubber> {
  if ((request.method ?? 'GET') === 'GET' || !SECRET.test(request.path.join('/'))) return NOTHING_TO_HIDE;
  const versions = [await stored(send, request), ...objectsIn(request.body)];
  return {
    reply: ({ body, warnings }) => ({
      body,
      warnings: warnings.map((warning) => scrub(warning, hiddenIn([...versions, body]))),
    }),
    async refusal(status) {
      // The Secret may have been rotated since it was read.
      const latest = await stored(send, request).catch(() => ({}));
      return scrubStatus(status, hiddenIn([...versions, latest]));
    },
  };
}
