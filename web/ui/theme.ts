import { useSyncExternalStore } from 'react';

export type Theme = 'light' | 'dark';

const KEY = 'kadastre.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const listeners = new Set<() => void>();

const systemTheme = (): Theme => (systemIsDark.matches ? 'dark' : 'light');

function currentTheme(): Theme {
  const chosen = localStorage.getItem(KEY);
  return chosen === 'light' || chosen === 'dark' ? chosen : systemTheme();
}

function show(): void {
  document.documentElement.dataset.theme = currentTheme();
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function startTheme(): void {
  show();
  systemIsDark.addEventListener('change', show);
  addEventListener('storage', show);
}

/** Toggling back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = currentTheme() === 'dark' ? 'light' : 'dark';
  if (next === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, next);
  show();
}

export function useTheme(): Theme {
  return useSyncExternalStore(subscribe, currentTheme);
}
