import type { BulkEvent, BulkRunRequest } from '#core/api/bulk.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { runCronJob } from '#server/operations/edit/run.ts';
import { eachObject } from './each.ts';

export function runCronJobs(
  client: ClusterClient,
  request: BulkRunRequest,
  signal?: AbortSignal,
): AsyncGenerator<BulkEvent> {
  const { dryRun } = request;
  return eachObject(
    request,
    {
      async act(ref, { uid, job, reviewed }) {
        const run = await runCronJob(client, ref, { uid, name: job, reviewed, dryRun });
        return { status: dryRun ? 'previewed' : 'done', run };
      },
    },
    signal,
  );
}
