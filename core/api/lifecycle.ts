import type { RouteContract } from './common.ts';

export const lifecycleRoutes = {} satisfies Record<string, RouteContract>;
