import pMap from 'p-map';
import type { ProblemReport, ProblemScope } from '#core/api/health.ts';
import { problemsOfFights } from '#core/timeline/fight-problems.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { assertNamespace, CONCURRENT_KINDS, unlessUnread } from '#server/cluster/resources/scan.ts';
import { readFights } from './fights.ts';
import { BUILT_IN, customKinds, FINALIZED, inScope } from './kinds.ts';
import { Picture } from './picture.ts';

/** Reads everything afresh, once. Fails if nothing could be read, which is not the same as finding nothing. */
export async function readProblems(
  client: ClusterClient,
  { namespace }: ProblemScope,
  signal?: AbortSignal,
): Promise<ProblemReport> {
  if (namespace) await assertNamespace(client, namespace, signal);
  const picture = new Picture();
  const custom = await customKinds(client);
  picture.undiscovered = custom.unread;
  const sources = inScope([...BUILT_IN, ...FINALIZED, ...custom.kinds], namespace).map((kind) =>
    picture.sourceOf(kind),
  );
  await pMap(sources, (source) => source.list(client, namespace, signal), {
    concurrency: CONCURRENT_KINDS,
    signal,
  });
  const failure = picture.totalFailure();
  if (failure) throw failure;
  const unread = picture.unread();
  const fights = await unlessUnread(
    'The record',
    () => readFights(client, namespace),
    (each) => unread.push(each),
  );
  return { problems: [...picture.findings(Date.now()).problems, ...problemsOfFights(fights ?? [])], unread };
}
