import type { z } from 'zod';
import { accessRoutes } from './access.ts';
import { actionRoutes } from './actions.ts';
import { applicationRoutes } from './applications.ts';
import { bootstrapRoutes } from './bootstrap.ts';
import { bulkRoutes } from './bulk.ts';
import { bundleRoutes } from './bundle.ts';
import { commitRoutes } from './commit.ts';
import { compareRoutes } from './compare.ts';
import { discoveryRoutes } from './discovery.ts';
import { editRoutes } from './edit.ts';
import { findRoutes } from './find.ts';
import { freezeRoutes } from './freeze.ts';
import { handoverRoutes } from './handover.ts';
import { healthRoutes } from './health.ts';
import { lifecycleRoutes } from './lifecycle.ts';
import { objectRoutes } from './object.ts';
import { ownershipRoutes } from './ownership.ts';
import { pauseRoutes } from './pause.ts';
import { relatedRoutes } from './related.ts';
import { repositoryRoutes } from './repositories.ts';
import { schedulingRoutes } from './scheduling.ts';
import { schemaRoutes } from './schema.ts';
import { sourceRoutes } from './source.ts';
import { rolloutRoutes } from './rollout.ts';
import { summaryRoutes } from './summary.ts';
import { surveyRoutes } from './survey.ts';
import { timelineRoutes } from './timeline.ts';

/** Every route under /api/v1/contexts/{context}. The browser imports only the types. */
export const routes = {
  ...discoveryRoutes,
  ...findRoutes,
  ...objectRoutes,
  ...editRoutes,
  ...actionRoutes,
  ...bulkRoutes,
  ...bundleRoutes,
  ...applicationRoutes,
  ...bootstrapRoutes,
  ...ownershipRoutes,
  ...lifecycleRoutes,
  ...pauseRoutes,
  ...freezeRoutes,
  ...relatedRoutes,
  ...repositoryRoutes,
  ...schedulingRoutes,
  ...schemaRoutes,
  ...accessRoutes,
  ...sourceRoutes,
  ...commitRoutes,
  ...compareRoutes,
  ...rolloutRoutes,
  ...handoverRoutes,
  ...healthRoutes,
  ...summaryRoutes,
  ...surveyRoutes,
  ...timelineRoutes,
};

type Routes = typeof routes;
export type RouteName = keyof Routes;

type Part<Name extends RouteName, Key extends string> =
  Routes[Name] extends Record<Key, infer Schema> ? z.infer<Schema> : undefined;

export type QueryOf<Name extends RouteName> = Part<Name, 'query'>;
export type BodyOf<Name extends RouteName> = Part<Name, 'body'>;
export type ReplyOf<Name extends RouteName> = Part<Name, 'reply'>;

export type StreamName = {
  [Name in RouteName]: Routes[Name] extends { streams: true } ? Name : never;
}[RouteName];
