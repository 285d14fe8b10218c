import type { ObjectRef } from '#core/api/common.ts';
import type { EditRequest, EditResult } from '#core/api/edit.ts';
import { Failure, isFailure, type Problem } from '#core/api/failure.ts';
import { ignoredEdits, targetOf } from '#core/edit/draft-target.ts';
import { restartOf } from '#core/edit/restart.ts';
import { type Restoration, restorationOf, undoOf, withReturns } from '#core/edit/undo.ts';
import { pathAt, stepsOf } from '#core/fields/locate.ts';
import type { Shape } from '#core/fields/shape.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import type { JsonObject } from '#core/json/value.ts';
import { EDIT_MANAGER } from '#core/managers/names.ts';
import { cutValues, maskChanges, uncoveredCopies } from '#core/edit/secret-changes.ts';
import { readYaml } from '#core/yaml/read.ts';
import { mapYaml } from '#core/yaml/source-map.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { evictionWarnings } from '#server/operations/scheduling/evictions.ts';
import { forecastChanges } from '#server/operations/reconcilers/forecast.ts';
import { Unapproved, write, type WriteResult } from '#server/operations/write/write.ts';

/** Problems point into what was sent, where others' changes may have moved a list's items. */
function onItsLine(problem: Problem, text: string, sent?: { target: JsonObject; shape: Shape }): Problem {
  if (problem.pointer === undefined) return problem;
  const source = mapYaml(text);
  const given = fromPointer(problem.pointer);
  const path = sent ? pathAt(sent.target, sent.shape, given) : [];
  const steps = sent ? [...stepsOf(source.value, sent.shape, path), ...given.slice(path.length)] : given;
  return { ...problem, pointer: toPointer(steps), line: source.lineNear(steps) };
}

async function resultOf(
  client: ClusterClient,
  result: WriteResult,
  undoing?: Restoration,
): Promise<EditResult> {
  const { method, warnings, before, after, shape } = result;
  const changes = undoing ? withReturns(result.changes, shape, undoing) : result.changes;
  const forecast = await forecastChanges(client, result, maskChanges(changes, before, after, shape), undoing);
  return { method, changes: forecast, warnings, restart: restartOf(before, after) };
}

export async function editObject(
  client: ClusterClient,
  ref: ObjectRef,
  request: EditRequest,
): Promise<EditResult> {
  const draft = {
    draft: readYaml(request.draft),
    base: readYaml(request.base),
    resourceVersion: request.resourceVersion,
  };
  const undoing = request.restores && restorationOf(request.restores);
  let sent: { target: JsonObject; shape: Shape } | undefined;
  try {
    const written = await write(client, ref, {
      manager: EDIT_MANAGER,
      uid: request.uid,
      target: (live, shape) => {
        sent = { target: targetOf(draft, live, shape), shape };
        return sent.target;
      },
      approved: request.take ?? [],
      ownersAfter: undoing && (() => undoing.owners),
      handsBack: undoing?.restores,
      dryRun: request.dryRun,
    });
    const { method, before, after, changes } = written;
    const undo = request.dryRun || method === 'none' ? undefined : undoOf(before, after, changes);
    const result = await resultOf(client, written, undoing);
    const cautions = [
      ...ignoredEdits(draft),
      ...cutValues(before, request.draft),
      ...uncoveredCopies(before, after),
      ...(request.dryRun ? await evictionWarnings(client, before, after) : []),
    ];
    return { ...result, warnings: [...cautions, ...result.warnings], undo };
  } catch (error) {
    if (error instanceof Unapproved) {
      throw new Failure('conflict', error.message, {
        changes: (await resultOf(client, error.preview, undoing)).changes,
      });
    }
    if (!isFailure(error) || !error.details.problems) throw error;
    const problems = error.details.problems.map((problem) => onItsLine(problem, request.draft, sent));
    throw new Failure(error.code, error.message, { problems });
  }
}
