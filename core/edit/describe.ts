import type { Owner } from '#core/api/common.ts';
import type { Change } from '#core/api/edit.ts';
import { ownerId } from '#core/fields/entries.ts';
import { covers, setOf, touches } from '#core/fields/field-set.ts';
import { locate } from '#core/fields/locate.ts';
import { describePath, type FieldPath } from '#core/fields/path.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import { toPointer } from '#core/json/pointer.ts';
import { equal } from '#core/json/value.ts';
import { manifestOf } from '#core/object/manifest.ts';
import { diff, type Difference } from './diff.ts';
import { isAssignedOnSave, isUntyped, type Probe } from './probe.ts';
import { losersOf } from './losses.ts';

export type PlannedChange = Omit<Change, 'forecast'>;

type Stage = 'previewed' | 'stored';

function noteOn(
  { live, target, outcome, shape }: Probe,
  { op, path }: Difference,
  stage: Stage,
): string | undefined {
  const [was, typed, becomes] = [live, target, outcome].map((object) => locate(object, shape, path)?.value);
  if (op === 'reorder' || equal(typed, becomes)) return undefined;
  const assigned = stage === 'stored' ? '.' : ': the value shown is a placeholder.';
  if (isAssignedOnSave(live, path) && op !== 'remove' && !typed) return `Assigned on save${assigned}`;
  if (equal(typed, was))
    return `The cluster ${op === 'remove' ? 'removes' : 'sets'} this along with your edit.`;
  if (typed === undefined) return 'You deleted this, and the cluster puts a default in its place.';
  const inside = becomes === undefined ? [] : diff(typed, becomes, locate(outcome, shape, path)?.shape ?? {});
  const onlyFilledIn = becomes !== undefined && inside.every((other) => other.op === 'add');
  const allocated = inside.find((other) => isAssignedOnSave(live, other.path));
  if (onlyFilledIn && allocated) return `Its ${describePath(allocated.path)} is assigned on save${assigned}`;
  return onlyFilledIn
    ? 'The cluster fills in defaults.'
    : 'The cluster stores this differently from how it was typed.';
}

/** `kubectl rollout restart` keeps its mark only by having written it. Nothing is lost with it, so it needs no yes. */
const isEarlierRestart = (change: Pick<Difference, 'path' | 'before'>, { manager }: Owner): boolean =>
  manager === 'kubectl-rollout' && isRestartMark(change);

/** An approval names its field and its losers, so that it cannot slide onto another of either. */
export function changeId(path: FieldPath, losers: Owner[]): string {
  return `${toPointer(path)}@${losers.map(ownerId).toSorted().join('')}`;
}

export function describeChanges(
  probe: Probe,
  stage: Stage = 'previewed',
): { changes: PlannedChange[]; warnings: string[] } {
  const { target, shape } = probe;
  const live = manifestOf(probe.live);
  const differences = diff(live, manifestOf(probe.outcome), shape);
  const losers = losersOf(probe, differences);

  const changes = differences.map(({ steps, ...change }, index): PlannedChange => {
    const takenFrom = (losers[index] ?? []).filter((owner) => !isEarlierRestart(change, owner));
    const note = noteOn(probe, { steps, ...change }, stage);
    const untyped = isUntyped(probe, change.path) && { untyped: true };
    return {
      id: changeId(change.path, takenFrom),
      pointer: toPointer(steps),
      ...change,
      takenFrom,
      note,
      ...untyped,
    };
  });

  const changed = setOf(differences.map(({ path }) => path));
  const warnings = diff(live, target, shape)
    .filter(({ path }) => !touches(changed, path) && !covers(changed, path))
    .map(({ op, path }) =>
      op === 'remove'
        ? `${describePath(path)} stays: the cluster puts it back when it is deleted.`
        : `${describePath(path)} does not change: the cluster stores what you typed as it is now.`,
    );
  return { changes, warnings };
}
