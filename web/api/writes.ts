import type { ObjectRef } from '#core/api/common.ts';
import type { SwitchView } from '#core/api/pause.ts';

/** The objects that a request may have changed, or undefined if they could be any. */
export type Written = ObjectRef[] | undefined;

interface Exchange {
  query?: Partial<ObjectRef>;
  body?: { dryRun?: boolean; pause?: unknown };
  /** Absent after a failure, which does not prove that nothing was written. */
  reply?: { switches?: SwitchView[] };
}

const ONLY_READ = new Set([
  'POST /object/reveal',
  'POST /commit/preview',
  'POST /objects/stop',
  'POST /timeline/recording',
]);

const listeners = new Set<(context: string, written: Written) => void>();

/** Hears of every write that this tab makes, whichever screen made it, until the returned function is called. */
export function onWrite(listener: (context: string, written: Written) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function announceWrite(context: string, route: string, exchange: object): void {
  const { query, body, reply } = exchange as Exchange;
  if (route.startsWith('GET ') || ONLY_READ.has(route) || body?.dryRun) return;
  const announce = (where: string, written: Written): void =>
    listeners.forEach((listener) => listener(where, written));

  // A switch may be on another object, which only the reply to a pause or a resume names.
  const flips = route === 'POST /object/pause' || route === 'POST /object/resume' || !!body?.pause;
  announce(context, query?.name && (reply?.switches || !flips) ? [query as ObjectRef] : undefined);
  for (const view of reply?.switches ?? []) announce(view.context ?? context, [view.on]);
}
