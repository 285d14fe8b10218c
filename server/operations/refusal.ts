import { explainStatus } from '#core/edit/refusal.ts';
import type { JsonObject } from '#core/json/value.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';

/** What to throw when a write of `sent` fails. The API server's own words may quote a whole Secret. */
export function explainRefusal(error: unknown, sent: JsonObject, live?: JsonObject): unknown {
  return error instanceof ClusterError ? explainStatus(error.code, error.status, sent, live) : error;
}
