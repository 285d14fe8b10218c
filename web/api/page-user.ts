import { useSyncExternalStore } from 'react';
import { BASE_PATH, FOR_TEAM } from './base.ts';
import { TOKEN_KEY } from './token.ts';

// A page holds one user's objects and typing, so it serves that user alone. For another, it is loaded again.
let user: string | undefined;
let over = false;
const listeners = new Set<() => void>();

function end(): void {
  over = true;
  for (const listener of listeners) listener();
}

export function pageUser(): string | undefined {
  return user;
}

/** Another tab, or a proxy's cookie, can change who is signed in. */
export function noteUser(name: string | undefined): void {
  user ??= name;
  if (name !== user) end();
}

export function signOut(): void {
  localStorage.removeItem(TOKEN_KEY);
  end();
}

/** The name under which the browser stores something for this page's user. */
export function ownName(name: string): string {
  return FOR_TEAM ? JSON.stringify([name, BASE_PATH, user]) : name;
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useUserHasLeft(): boolean {
  return useSyncExternalStore(subscribe, () => over);
}

addEventListener('storage', ({ key, newValue }) => {
  if (user !== undefined && key === TOKEN_KEY && newValue === null) end();
});
