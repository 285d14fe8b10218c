import type { Readable } from 'node:stream';
import type { Json, JsonObject } from '#core/json/value.ts';
import type { Config } from '#server/config/schema.ts';
import type { Repositories } from '#server/git/repository.ts';
import type { RecordStore } from '#server/record/store.ts';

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
  /** The user's own pause switches, from the config file. */
  readonly switches?: Config['switches'];
  /** What the user has connected. Absent on a server for a team, which has no Git identity. */
  readonly repositories?: Repositories;
  /** What has been recorded of this cluster. For a team, only what this identity recorded. */
  readonly record: RecordStore;
  /** Set if nothing may be changed through this client, in the cluster or in Git: why not. */
  readonly readOnly?: string;
  /** The cluster in which this one's reconcilers run, if the config file names one. */
  readonly management?: {
    context: string;
    /** The same user's client for it. Throws if there is no such context. */
    client(): ClusterClient;
  };
  /** Throws a ClusterError when the API server refuses, and a Failure when it cannot be reached. */
  request(request: ClusterRequest): Promise<ClusterReply>;
  /** As `request`, for watches and logs. */
  stream(request: ClusterRequest): Promise<Readable>;
}
