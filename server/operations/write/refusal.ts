import { isFailure } from '#core/api/failure.ts';
import { explainStatus } from '#core/edit/refusal.ts';
import type { JsonObject } from '#core/json/value.ts';
import { ClusterError } from '#server/cluster/cluster-error.ts';
import { Unconfirmed } from '#server/cluster/unconfirmed.ts';

/** What to throw when a write of `sent` fails. */
export function explainRefusal(error: unknown, sent: JsonObject, live?: JsonObject): unknown {
  return error instanceof ClusterError ? explainStatus(error.code, error.status, sent, live) : error;
}

/** As `explainRefusal`, for a write that is no dry run. A gateway or etcd may fail after the change is stored. */
export function explainFailedWrite(error: unknown, sent: JsonObject, live?: JsonObject): unknown {
  const explained = explainRefusal(error, sent, live);
  const isFault =
    error instanceof ClusterError && error.httpStatus >= 500 && !error.message.includes('webhook "');
  return isFault && isFailure(explained, 'unavailable')
    ? new Unconfirmed(explained.message.replace(/\.?$/, '.'))
    : explained;
}
