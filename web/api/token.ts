import { BASE_PATH, FOR_TEAM } from './base.ts';

// Local storage, so that a second tab is signed in. Unlike a cookie, it is not shared with other ports.
export const TOKEN_KEY = BASE_PATH === '/' ? 'kadastre.token' : `kadastre.token ${BASE_PATH}`;

/** Empty behind a proxy that adds the token itself. */
export function token(): string {
  return localStorage.getItem(TOKEN_KEY) ?? '';
}

export function keepToken(value: string): void {
  localStorage.setItem(TOKEN_KEY, value);
}

/** The token in what was pasted: itself, a header's value, or a link that Kadastre printed. */
export function tokenIn(text: string): string | undefined {
  const [, fragment] = /#(token=.*)/.exec(text) ?? [];
  // A terminal may have wrapped a long token.
  const found = new URLSearchParams(fragment).get('token') ?? text.replace(/^\s*Bearer\s|\s/gi, '');
  // Anything else cannot travel in a header.
  return /^[!-~]+$/.test(found) ? found : undefined;
}

/** Moves the token out of the address bar, where it would be copied along with a link. */
export function takeTokenFromAddress(): boolean {
  const found = location.hash.startsWith('#token=') && tokenIn(location.hash);
  if (!found) return false;
  history.replaceState(history.state, '', location.pathname + location.search);
  // On a team, someone else's link must not sign you in as them.
  if (!FOR_TEAM) keepToken(found);
  return !FOR_TEAM;
}
