import type { BundleEvent, BundleFile, BundleOptions } from '#core/api/bundle.ts';
import type { ObjectRef } from '#core/api/common.ts';
import { Failure, isFailure } from '#core/api/failure.ts';
import { applySetId, scopeOf, parentRef } from '#core/bundle/apply-set.ts';
import { sortOutHooks } from '#core/bundle/hooks.ts';
import { idOf, membersOf } from '#core/bundle/members.ts';
import { type BundleDocument, readBundle } from '#core/bundle/read.ts';
import {
  awaitedBefore,
  isPostCluster,
  isRunningHook,
  isSameWave,
  type Stage,
  stagesOf,
} from '#core/bundle/stages.ts';
import { checkNamespace } from '#core/bundle/target.ts';
import { BUNDLE_MANAGER } from '#core/fields/manager-names.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { millisecondsIn } from '#core/pause/duration.ts';
import { completionOf } from '#core/readiness/completion.ts';
import { readinessOf } from '#core/readiness/readiness.ts';
import type { Limits } from '#core/yaml/limits.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { discover } from '#server/cluster/resources/discovery.ts';
import { eventsOf } from '../event-stream.ts';
import { listMembers, readScope, recordScope } from './apply-set.ts';
import { locateRecord } from './identity.ts';
import { withDeadline } from './deadline.ts';
import { isSetback, RunTracker } from './tracker.ts';
import { prune } from './prune.ts';
import { isDefinition, StageRunner } from './run-stages.ts';
import type { Run } from './run.ts';
import { passGate } from './waiting.ts';

/** A timer cannot be set for much longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

type Gate = (options?: { apiOnly: boolean }) => Promise<boolean>;

async function applyStages(
  run: Run,
  runner: StageRunner,
  tracker: RunTracker,
  stages: Stage[],
  gate: Gate,
): Promise<void> {
  for (const [index, stage] of stages.entries()) {
    const previous = stages[index - 1];
    const isAwaited = awaitedBefore(stage, previous, run.options.wait);
    await runner.awaitReady((member) => isAwaited(member) || isDefinition(member), completionOf);
    if (tracker.hasFailure || run.signal.aborted) return;
    if (stage.postCluster && !previous?.postCluster && !(await gate())) return;
    await runner.apply(stage.members);
    if (tracker.hasFailure) return;
  }
  await runner.awaitReady((member) => isRunningHook(member) || isDefinition(member), completionOf);
  if (run.options.wait && !tracker.hasFailure) await runner.awaitReady(() => true, readinessOf);
}

async function runBundle(
  unplaced: Run,
  documents: BundleDocument[],
  asked: ObjectRef | undefined,
  tracker: RunTracker,
  gate: Gate,
): Promise<void> {
  const { client, options } = unplaced;
  const namespace = options.namespace || client.namespace;
  const isGated = options.waitForCluster || documents.some(isPostCluster);
  if (isGated && !options.dryRun && !(await gate({ apiOnly: !options.waitForCluster }))) return;

  const { resources } = await discover(client, { fresh: true });
  const { wanted, skipped } = sortOutHooks(documents);
  if (wanted.length === 0 && options.prune)
    throw new Failure('invalid', 'The input has only hooks that are not run, so nothing was pruned.');
  const stages = stagesOf(membersOf(wanted, resources, namespace));
  const members = stages.flatMap((stage) => stage.members);
  const warnings = options.enforceNamespace ? checkNamespace(members, namespace, !!asked) : [];
  const parent = asked && (await locateRecord(unplaced, asked, members));
  const run = { ...unplaced, partOf: parent && applySetId(parent) };
  tracker.summary = { record: parent, warnings: warnings.length > 0 ? warnings : undefined };
  const refs = members.map(({ ref }) => ref);
  const scope = scopeOf(refs, await readScope(run, parent));
  tracker.add(
    stages.flatMap(({ title, members: staged }) =>
      staged.map(({ id, ref, source, warnings: notes }) => ({
        ...ref,
        id,
        source,
        stage: title,
        state: 'pending',
        notes: notes.length > 0 ? notes : undefined,
      })),
    ),
  );
  tracker.add(skipped);

  const runner = new StageRunner(run, tracker, stages);
  if (options.dryRun) {
    for (const stage of stages) await runner.plan(stage, isSameWave(stage, stages[0] ?? stage));
  } else {
    // New kinds and namespaces are recorded first, so that a later prune finds what a killed run wrote.
    if (parent)
      await runner.apply(
        members.filter(({ ref }) => ref.kind === 'Namespace' && ref.name === parent.namespace),
      );
    if (parent && !tracker.hasFailure) await recordScope(client, parent, scope);
    await applyStages(run, runner, tracker, stages, gate);
  }
  // A plan still shows what would be pruned once its conflicts are decided.
  const isBroken = tracker.objects.some(
    ({ result, changes }) => isSetback(result) && !(options.dryRun && changes),
  );
  if (!parent || !options.prune || run.signal.aborted || (isBroken && options.dryRun)) return;
  if (isBroken) throw new Failure('invalid', 'Nothing was pruned, because not every object succeeded.');

  const current = new Set(members.map(({ id }) => id));
  // Another run may have added to the record meanwhile.
  const recorded = await readScope(run, parent);
  const surplus = (await listMembers(client, parent, recorded)).filter(
    (object) => !current.has(idOf(refOf(object))) && !runner.appliedUids.has(uidOf(object)),
  );
  const left = await prune({ ...run, removal: 'prune' }, tracker, surplus);
  if (!options.dryRun)
    await recordScope(
      client,
      parent,
      scopeOf([...refs, ...left.map(refOf)], { managers: recorded.managers }),
    );
}

/** Plans or applies a bundle. Bad input throws before any event. Whatever else happens, the last event is `done`. */
export function applyBundle(
  client: ClusterClient,
  files: BundleFile[],
  options: BundleOptions,
  stop?: AbortSignal,
  limits?: Limits,
): AsyncGenerator<BundleEvent> {
  return eventsOf<BundleEvent>(async (emit, stopped, caughtUp) => {
    const { name, timeout = '5m' } = options;
    if (options.prune && name === undefined)
      throw new Failure('invalid', 'Only a named bundle can be pruned.');
    const parent = name === undefined ? undefined : parentRef(name, options.namespace || client.namespace);
    const documents = readBundle(files, limits);
    const deadline = AbortSignal.timeout(Math.min(millisecondsIn(timeout), LONGEST_TIMEOUT_MS));
    const manager = options.fieldManager || [BUNDLE_MANAGER, name].filter(Boolean).join('-');
    const run = {
      client: withDeadline(client, deadline),
      caughtUp: () => caughtUp(deadline).catch(() => {}),
      options,
      manager,
      signal: AbortSignal.any([stopped, deadline]),
    };

    const tracker = new RunTracker(emit);
    let awaited: string[] = [];
    const gate: Gate = async (how) => {
      awaited = await passGate(run, (waitingFor) => emit({ type: 'gate', waitingFor }), how);
      return awaited.length === 0;
    };
    try {
      await runBundle(run, documents, parent, tracker, gate);
    } catch (error) {
      if (!isFailure(error) || tracker.objects.length === 0) throw error;
      return tracker.close(error.message);
    }
    const ending = deadline.aborted ? `Timed out after ${timeout}` : 'Stopped';
    const why = awaited.length > 0 ? `, waiting for ${awaited.join('; ')}` : '';
    tracker.close(run.signal.aborted ? `${ending}${why}. Running it again finishes the job.` : undefined);
  }, stop);
}
