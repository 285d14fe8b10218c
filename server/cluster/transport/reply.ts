import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { Failure } from '#core/api/failure.ts';
import { parseJson } from '#core/json/text.ts';
import { isObject, type JsonObject, stringAt } from '#core/json/value.ts';
import type { ClusterReply, ClusterRequest } from '#server/cluster/client.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { denialIn } from '#server/cluster/denial.ts';
import type { Scrubber } from './scrubber.ts';

const WARNING = /299 \S+ "((?:[^"\\]|\\.)*)"/g;

export function bodyOf(response: IncomingMessage): Readable {
  if (response.headers['content-encoding'] !== 'gzip') return response;
  // An error reaches the reader through the stream that is returned.
  return pipeline(response, createGunzip(), () => {});
}

export async function readReply(response: IncomingMessage): Promise<ClusterReply> {
  const body = asObject(await text(bodyOf(response)));
  if (body) return { body, warnings: warningsOf(response) };
  throw new Failure('unavailable', 'The answer was not JSON. A proxy or a sign-in page may be in the way.');
}

export async function readRefusal(
  response: IncomingMessage,
  request: ClusterRequest,
  scrubber: Scrubber,
): Promise<Failure> {
  const { statusCode = 0 } = response;
  const content = await text(bodyOf(response));
  const isPlain = response.headers['content-type']?.startsWith('text/plain');
  const status = await scrubber.refusal(asObject(content) ?? (isPlain ? { message: content } : {}));
  const denial = denialIn(stringAt(status, 'message') ?? '', request);
  if (denial) return denial;
  if (statusCode === 401) {
    const message = 'The cluster refused your credential. It may have expired: sign in again.';
    return new ClusterError(statusCode, { ...status, message });
  }
  if (status.kind === 'Status') return new ClusterError(statusCode, status);

  const plain = isPlain ? (stringAt(status, 'message') ?? '').trim().slice(0, 300) : '';
  const detail = statusCode < 400 ? 'Redirects are not followed.' : plain;
  return new ClusterError(statusCode, {
    message: `The cluster answered with status ${statusCode}. ${detail}`.trim(),
  });
}

function warningsOf(response: IncomingMessage): string[] {
  // Node reads headers as Latin-1, and Kubernetes writes them as UTF-8.
  const header = Buffer.from(response.headers.warning ?? '', 'latin1').toString();
  return [...header.matchAll(WARNING)].map(([, quoted = '']) => quoted.replaceAll(/\\(.)/g, '$1'));
}

function asObject(content: string): JsonObject | undefined {
  try {
    const value = parseJson(content);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
