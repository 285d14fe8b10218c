import { Failure } from '#core/api/failure.ts';
import type { ClusterRequest } from '#server/cluster/client.ts';

/** Half of a surrogate pair cannot be encoded. */
const NOT_A_SEGMENT = /^\.{0,2}$|\/|\p{Surrogate}/u;

/** The path and query of a request. The API server decodes `%2F` before it routes, so encoding is not enough. */
export function requestPath({ path, query = {} }: ClusterRequest): string {
  const refused = path.find((segment) => NOT_A_SEGMENT.test(segment));
  if (refused !== undefined) {
    const rule = 'A name cannot be empty, "." or "..", or contain "/".';
    throw new Failure('bad-request', `${JSON.stringify(refused)} is not a valid name. ${rule}`);
  }
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) if (value !== undefined) search.set(key, value);
  return `/${path.map(encodeURIComponent).join('/')}${search.size > 0 ? `?${search.toString()}` : ''}`;
}
