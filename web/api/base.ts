/** The path that Kadastre is served under. It ends in a slash. */
export const BASE_PATH = import.meta.env.BASE_URL;

/** The URL of a path under /api/v1, such as "/contexts". */
export function apiUrl(path: string): URL {
  return new URL(`${BASE_PATH}api/v1${path}`, location.origin);
}
