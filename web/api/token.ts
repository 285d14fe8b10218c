// Local storage, so that a second tab is signed in. Unlike a cookie, it is not shared with other ports.
const KEY = 'kadastre.token';

export function token(): string {
  return localStorage.getItem(KEY) ?? '';
}

/** Keeps the token of a link that Kadastre printed, or of its `#token=` part. False if it has none. */
export function keepTokenOf(link: string): boolean {
  const found = new URLSearchParams(link.slice(link.indexOf('#') + 1)).get('token');
  // Anything else cannot travel in a header.
  if (!found || !/^[ -~]+$/.test(found)) return false;
  localStorage.setItem(KEY, found);
  return true;
}

/** Moves the token out of the address bar, where it would be copied along with a link. */
export function takeTokenFromAddress(): boolean {
  if (!keepTokenOf(location.hash)) return false;
  history.replaceState(history.state, '', location.pathname + location.search);
  return true;
}
