import type { ObjectRef } from '#core/api/common.ts';
import type { EditRequest, EditResult } from '#core/api/edit.ts';
import { Failure, isFailure, type Problem } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { ignoredEdits, targetOf } from '#core/edit/draft-target.ts';
import { restorationOf } from '#core/edit/undo.ts';
import { pathAt, stepsOf } from '#core/fields/locate.ts';
import { pathId } from '#core/fields/path.ts';
import { fromPointer, toPointer } from '#core/json/pointer.ts';
import { dig, equal, type JsonObject, objectAt } from '#core/json/value.ts';
import { resourceVersionOf } from '#core/object/identity.ts';
import { assertMeant, binaryWarnings, cutValues } from '#core/edit/secret-changes.ts';
import { HIDDEN, maskSecret } from '#core/secrets/mask.ts';
import { readYaml } from '#core/yaml/read.ts';
import { describeWarnings, mapYaml, type SourceMap } from '#core/yaml/source-map.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { type Proposal, submit } from './submit.ts';

/** The cluster points into the merged object, where a list's items may be in other places than in the text. */
function onItsLine(
  problem: Problem,
  source: SourceMap,
  sent?: { target: JsonObject; shape: Shape },
): Problem {
  if (problem.pointer === undefined) return problem;
  const given = fromPointer(problem.pointer);
  const path = sent ? pathAt(sent.target, sent.shape, given) : [];
  // An item that has not moved keeps its position, which alone tells it from another with the same key.
  const hasMoved = sent && pathId(pathAt(source.value, sent.shape, given)) !== pathId(path);
  const steps = hasMoved ? [...stepsOf(source.value, sent.shape, path), ...given.slice(path.length)] : given;
  return { ...problem, pointer: toPointer(steps), line: source.lineNear(steps) };
}

function hiddenValues(secret: JsonObject): JsonObject {
  const annotations = objectAt(secret, 'metadata', 'annotations');
  const masked = maskSecret(secret);
  const hidden = Object.entries(annotations).filter(
    ([key]) => dig(masked, 'metadata', 'annotations', key) === HIDDEN,
  );
  return { data: objectAt(secret, 'data'), annotations: Object.fromEntries(hidden) };
}

/** Merges the difference between two texts into the object. */
export async function editObject(
  client: ClusterClient,
  ref: ObjectRef,
  { base, draft, resourceVersion, restores, binary, ...options }: EditRequest,
): Promise<EditResult> {
  const source = mapYaml(draft);
  const texts = { draft: source.value, base: readYaml(base) };
  let opened: JsonObject | undefined;
  let sent: { target: JsonObject; shape: Shape } | undefined;
  const proposal: Proposal = {
    target(live, shape) {
      if (binary) assertMeant(live, texts.base, texts.draft, binary);
      // A newer Secret counts as rotated, unless we saw that its values stayed, as they do across our own pause.
      if (resourceVersionOf(live) === resourceVersion) opened = live;
      const isUnrotated = opened && equal(hiddenValues(opened), hiddenValues(live));
      const version = isUnrotated ? resourceVersionOf(live) : resourceVersion;
      sent = { target: targetOf({ ...texts, resourceVersion: version }, live, shape), shape };
      return sent.target;
    },
    cautions: (live) => [
      ...describeWarnings(source.warnings),
      ...ignoredEdits(texts),
      ...cutValues(live, draft),
      ...(binary ? [] : binaryWarnings(live, texts.base, texts.draft)),
    ],
    undoing: restores && restorationOf(restores),
  };
  try {
    return await submit(client, ref, proposal, options);
  } catch (error) {
    if (!isFailure(error) || !error.details.problems) throw error;
    const problems = error.details.problems.map((problem) => onItsLine(problem, source, sent));
    throw new Failure(error.code, error.message, { problems });
  }
}
