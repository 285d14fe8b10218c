// The server writes these into the page, so that one build serves everywhere.
const { basePath, team } = document.documentElement.dataset;

/** The path that Kadastre is served under. It ends in a slash. */
export const BASE_PATH = basePath ?? '/';

/** Whether each user signs in with their own Kubernetes token. */
export const FOR_TEAM = team !== undefined;

/** The URL of a path under /api/v1, such as "/contexts". */
export function apiUrl(path: string): URL {
  return new URL(`${BASE_PATH}api/v1${path}`, location.origin);
}
