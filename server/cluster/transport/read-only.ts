import { Failure } from '#core/api/failure.ts';
import { listAt } from '#core/json/value.ts';
import type { ClusterClient, ClusterRequest } from '#server/cluster/client.ts';

const REVIEW = /^apis\/(authentication|authorization)\.k8s\.io\/[^/]+\/selfsubject[a-z]*reviews$/;

/** Subresources that open a connection to a workload, whatever the method, and ignore `dryRun`. */
const CONNECT =
  /^api\/v1\/(namespaces\/[^/]+\/(pods|services)|nodes)\/[^/]+\/(exec|attach|portforward|proxy)(\/|$)/;

/** Whether a request may change the cluster: anything but a read, a dry run or a review of one's own rights. */
export function mayWrite({ method = 'GET', path, query, body }: ClusterRequest): boolean {
  const route = path.join('/');
  if (CONNECT.test(route)) return true;
  if (method === 'GET' || (method === 'POST' && REVIEW.test(route))) return false;
  // A DELETE that has a body takes its options from there, and the query is ignored.
  if (method === 'DELETE' && body !== undefined) return !listAt(body, 'dryRun').includes('All');
  return query?.dryRun !== 'All';
}

/** Every operation goes through a client, so this covers routes that do not exist yet. */
export function readOnlyClient(client: ClusterClient, cause: string): ClusterClient {
  const allowed = (request: ClusterRequest): ClusterRequest => {
    if (!mayWrite(request)) return request;
    throw new Failure('read-only', `${cause}, so nothing was changed.`);
  };
  return {
    ...client,
    readOnly: cause,
    request: async (request) => client.request(allowed(request)),
    stream: async (request) => client.stream(allowed(request)),
  };
}
