import type { Readable } from 'node:stream';
import type { Json, JsonObject } from '#core/json/value.ts';
import type { Contexts } from './contexts.ts';

export interface ClusterRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Segments, each encoded on its own, so that no name can alter the path. */
  path: readonly string[];
  query?: Record<string, string | undefined>;
  body?: Json;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
}

export interface ClusterReply {
  body: JsonObject;
  /** The texts of the reply's Warning headers. */
  warnings: string[];
}

/** One context and one identity. Caches and watches hang off a client, so none is shared between users. */
export interface ClusterClient {
  readonly context: string;
  /** The context's namespace, or "default". */
  readonly namespace: string;
  /** Where it came from: the config file, and the same user's other contexts. */
  readonly contexts: Contexts;
  /** Throws a ClusterError when the API server refuses, and a Failure when it cannot be reached. */
  request(request: ClusterRequest): Promise<ClusterReply>;
  /** As `request`, for watches and logs. */
  stream(request: ClusterRequest): Promise<Readable>;
}
