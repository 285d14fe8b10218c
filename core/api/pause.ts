import type { RouteContract } from './common.ts';

export const pauseRoutes = {} satisfies Record<string, RouteContract>;
