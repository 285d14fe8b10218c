import type { Readiness } from '#core/api/rollout.ts';

export const ready = (message?: string): Readiness => ({ state: 'ready', message });
export const progressing = (message: string): Readiness => ({ state: 'progressing', message });
export const failed = (message: string): Readiness => ({ state: 'failed', message });

export const UNSEEN = progressing('Waiting for its controller to see the change.');
