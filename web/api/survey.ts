import { useSyncExternalStore } from 'react';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure } from '#core/api/failure.ts';
import { describeRef } from '#core/object/identity.ts';
import { NO_SURVEY, type Survey, withEvent } from '#core/survey/result.ts';
import { call, stream } from './call.ts';
import { onWrite, type Written } from './writes.ts';

export interface Scope {
  context: string;
  /** Without one, the whole cluster. */
  namespace?: string;
}

/** What this tab knows of a scope. It is kept until the tab closes. */
export interface Scan extends Scope {
  secrets: boolean;
  state: 'running' | 'done' | 'cancelled' | 'failed';
  /** The last complete result or, while there is none, as much as has arrived. */
  survey: Survey;
  progress: Survey;
  error?: Error;
  /** When it ended, by this machine's clock. */
  endedAt?: number;
  /** The namespaces that this tab has written to since. `undefined` stands for any part of the cluster. */
  outdated: (string | undefined)[];
}

const scans = new Map<string, Scan>();
const runs = new Map<string, AbortController>();
const listeners = new Set<() => void>();

const keyOf = ({ context, namespace }: Scope): string => JSON.stringify([context, namespace]);

function keep(scan: Scan): void {
  scans.set(keyOf(scan), scan);
  for (const listener of listeners) listener();
}

function follow(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The kept scan. It never starts one. */
export function useScan(scope: Scope): Scan | undefined {
  return useSyncExternalStore(follow, () => scans.get(keyOf(scope)));
}

/** Whether its counts can be shown with no word of caution. */
export const isCurrent = ({ survey, outdated }: Scan): boolean =>
  survey.finishedAt !== undefined && outdated.length === 0;

function namespacesAffected({ namespace, survey }: Scan, written: Written): Scan['outdated'] {
  if (!written) return [namespace];
  const names = new Set(written.map(describeRef));
  if (survey.reconcilers.some((ref) => names.has(describeRef(ref)))) return [namespace];
  // A write to a reconciler changes the forecasts for what it manages.
  const managed = survey.manual.filter(({ managedBy }) => names.has(describeRef(managedBy)));
  const all = [...written, ...managed.map(({ ref }) => ref)].map((ref) => ref.namespace);
  return namespace ? all.filter((each) => each === namespace) : all;
}

onWrite((context, written) => {
  for (const scan of scans.values()) {
    if (scan.context === context)
      keep({ ...scan, outdated: [...scan.outdated, ...namespacesAffected(scan, written)] });
  }
});

/** A survey of the cluster in which one namespace is replaced by a newer survey of it. */
function withNamespace(whole: Survey, namespace: string, part: Survey): Survey {
  const isElsewhere = (place: { namespace?: string }): boolean => place.namespace !== namespace;
  const rest = {
    ...whole,
    paused: whole.paused.filter(({ ref }) => isElsewhere(ref)),
    manual: whole.manual.filter(({ ref }) => isElsewhere(ref)),
    counts: [...whole.counts.filter(isElsewhere), ...part.counts.filter((count) => !isElsewhere(count))],
    unread: [...new Map([...whole.unread, ...part.unread].map((each) => [each.what, each])).values()],
  };
  return withEvent(rest, {
    type: 'page',
    objects: 0,
    paused: part.paused.filter(({ ref }) => !isElsewhere(ref)),
    manual: part.manual.filter(({ ref }) => !isElsewhere(ref)),
  });
}

/** Reads the scan's scope, or only `part` of it. */
async function run(start: Scan, part?: string): Promise<void> {
  const key = keyOf(start);
  const control = new AbortController();
  runs.get(key)?.abort();
  runs.set(key, control);
  const update = (change: (scan: Scan) => Partial<Scan>): void => {
    const scan = scans.get(key);
    if (scan && !control.signal.aborted) keep({ ...scan, ...change(scan) });
  };
  keep({ ...start, state: 'running', progress: NO_SURVEY, error: undefined });

  const query = { namespace: part ?? start.namespace, secrets: start.secrets ? 'true' : 'false' } as const;
  let progress = NO_SURVEY;
  try {
    for await (const event of stream(start.context, 'GET /survey', { query, signal: control.signal })) {
      progress = withEvent(progress, event);
      if (!progress.finishedAt)
        update(() => (start.survey.finishedAt ? { progress } : { progress, survey: progress }));
    }
    if (!progress.finishedAt) throw new Failure('unavailable', 'The scan broke off before its end.');
    update(({ outdated }) => ({
      state: 'done',
      endedAt: Date.now(),
      survey: part ? withNamespace(start.survey, part, progress) : progress,
      // A write made during the scan may have come too late for it.
      outdated: outdated.filter((each, index) => index >= start.outdated.length || (part && each !== part)),
    }));
  } catch (error) {
    update(() => ({ state: 'failed', error: error as Error }));
  }
}

export function startScan({ context, namespace }: Scope, secrets: boolean): void {
  const kept = scans.get(keyOf({ context, namespace }));
  const { survey = NO_SURVEY, outdated = [] } = kept?.secrets === secrets ? kept : {};
  void run({ context, namespace, secrets, survey, outdated, state: 'running', progress: NO_SURVEY });
}

export function cancelScan(scan: Scan): void {
  runs.get(keyOf(scan))?.abort();
  keep({ ...scan, state: 'cancelled' });
}

/** Scans what needs no asking: a namespace that was never scanned, or one that this tab has written to. */
export function catchUp(scope: Scope): void {
  const scan = scans.get(keyOf(scope));
  if (!scan && scope.namespace) startScan(scope, false);
  const written = scan?.state === 'done' && scan.outdated.find(Boolean);
  if (written) void run(scan, scope.namespace ? undefined : written);
}

/** Brings one object's pauses up to date in a finished scan, at the cost of one read. */
export async function recheckPauses(scope: Scope, ref: ObjectRef, signal: AbortSignal): Promise<void> {
  const { paused } = await call(scope.context, 'GET /object/pauses', { query: ref, signal });
  const scan = scans.get(keyOf(scope));
  if (scan?.state !== 'done') return;
  const others = scan.survey.paused.filter(
    (each) => each.context || describeRef(each.ref) !== describeRef(ref),
  );
  const isOutside = scope.namespace !== undefined && ref.namespace !== scope.namespace;
  const covering = paused.filter(({ kind }) => !isOutside || kind !== 'protect');
  const rest = { ...scan.survey, paused: others };
  keep({ ...scan, survey: withEvent(rest, { type: 'page', objects: 0, paused: covering, manual: [] }) });
}
