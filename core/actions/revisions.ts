import type { Revision } from '#core/api/actions.ts';
import { Failure } from '#core/api/failure.ts';
import type { Shape } from '#core/api/schema.ts';
import { diff, type Difference } from '#core/edit/diff.ts';
import { entriesOf } from '#core/fields/entries.ts';
import { touches } from '#core/fields/field-set.ts';
import { isRestartMark } from '#core/fields/restart-mark.ts';
import { toPointer } from '#core/json/pointer.ts';
import { dig, equal, type JsonObject, numberAt, objectAt, omit, withValue } from '#core/json/value.ts';
import { annotationOf, createdAtOf, nameOf, refOf } from '#core/object/identity.ts';
import { CHANGE_CAUSE, REVISION } from '#core/object/well-known.ts';
import { rollsBackAnnotations } from '#core/pause/record.ts';
import { listOf } from '#core/words.ts';
import { imagesOf } from './images.ts';
import { rolloutObstacle } from './restart.ts';

const TEMPLATE = ['spec', 'template'];
const CONTROLLER_LAG_MS = 5000;
const FORMER_NUMBERS = 'deployment.kubernetes.io/revision-history';

/** The template that a ReplicaSet or a ControllerRevision records, without what its controller added. */
function templateIn(record: JsonObject, workload: JsonObject): JsonObject {
  const hash = ['metadata', 'labels', 'pod-template-hash'];
  const template =
    record.kind === 'ReplicaSet'
      ? withValue(objectAt(record, ...TEMPLATE), hash, dig(workload, ...TEMPLATE, ...hash))
      : omit(objectAt(record, 'data', ...TEMPLATE), ['$patch']);
  // Kubernetes wrote a null here before 1.34, and a record outlives an upgrade.
  const created = ['metadata', 'creationTimestamp'];
  return withValue(template, created, dig(workload, ...TEMPLATE, ...created));
}

export function templateDifferences(before: JsonObject, after: JsonObject, shape: Shape): Difference[] {
  return diff({ spec: { template: before } }, { spec: { template: after } }, shape);
}

/**
 * The one manager that holds all that the current template changed, and last wrote as its record was made.
 * A later write may have taken the fields over, and a removal leaves no trace.
 */
function authorOf(
  workload: JsonObject,
  { time }: Revision,
  previous: Revision,
  shape: Shape,
): string | undefined {
  const changed = templateDifferences(previous.template, objectAt(workload, ...TEMPLATE), shape);
  const [author, rival] = entriesOf(workload).filter(({ fields }) =>
    changed.some(({ path }) => touches(fields, path)),
  );
  if (!author || rival) return undefined;
  const holdsAll = changed.every(({ op, path }) => op !== 'remove' && touches(author.fields, path));
  const lag = Math.abs(Date.parse(time ?? '') - Date.parse(author.time ?? ''));
  return holdsAll && lag <= CONTROLLER_LAG_MS ? author.manager : undefined;
}

/** A workload's revisions, newest first, from the ReplicaSets or ControllerRevisions that it controls. */
export function revisionsOf(workload: JsonObject, records: JsonObject[], shape: Shape): Revision[] {
  const live = objectAt(workload, ...TEMPLATE);
  const revisions = records
    .map((record): Revision => {
      const template = templateIn(record, workload);
      return {
        revision: numberAt(record, 'revision') ?? Number(annotationOf(record, REVISION)),
        ref: refOf(record),
        time: createdAtOf(record),
        formerly: annotationOf(record, FORMER_NUMBERS)?.split(',').map(Number).filter(Number.isInteger),
        current: equal(template, live),
        template,
        images: imagesOf(template),
        cause: annotationOf(record, CHANGE_CAUSE),
        changes: templateDifferences(live, template, shape).map(({ steps, path, before, after }) => ({
          pointer: toPointer(steps),
          path,
          before,
          after,
        })),
      };
    })
    .filter(({ revision }) => revision > 0)
    .toSorted((a, b) => b.revision - a.revision);

  const [newest, previous] = revisions;
  if (!newest?.current || previous?.revision !== newest.revision - 1) return revisions;
  return revisions.with(0, { ...newest, manager: authorOf(workload, newest, previous, shape) });
}

/** Whether going back to a revision would do no more than restart the Pods. */
export const isOnlyRestart = ({ changes }: Revision): boolean => changes.every(isRestartMark);

/** The revision that a rollback most likely means: people restart first, and that makes a revision too. */
export const lastUnlike = (revisions: Revision[]): Revision | undefined =>
  revisions.find((each) => !isOnlyRestart(each));

const numbered = (revisions: Revision[], number: number): Revision | undefined =>
  revisions.find(({ revision, current }) => (number === 0 ? !current : revision === number));

/** Says so if a rollback is written in vain. */
export function rollbackCautions(revisions: Revision[], number: number): string[] {
  const found = numbered(revisions, number);
  return found && !found.current && isOnlyRestart(found)
    ? [`Revision ${found.revision} is the same as now, but for a restart. This only restarts the Pods.`]
    : [];
}

function pick(manifest: JsonObject, revisions: Revision[], number: number): Revision {
  const found = numbered(revisions, number);
  if (found) return found;
  const name = nameOf(refOf(manifest));
  if (number === 0) throw new Failure('invalid', `${name} has no earlier revision.`);
  const renumbered = revisions.find(({ formerly }) => formerly?.includes(number));
  const known = listOf(revisions.map(({ revision }) => String(revision))) || 'none';
  throw new Failure(
    'invalid',
    renumbered
      ? `Revision ${number} of ${name} was rolled out again, and is now revision ${renumbered.revision}.`
      : `${name} has no revision ${number}. It has ${known}.`,
  );
}

/**
 * The manifest with the template of a revision, or for 0 that of the one before. kubectl also replaces all of a
 * Deployment's annotations, which would drop a pause or bring one back. Only the change cause goes along here,
 * since the controller would otherwise write the newer cause over that of the revision.
 */
export function rolledBack(manifest: JsonObject, revisions: Revision[], number: number): JsonObject {
  const obstacle = rolloutObstacle(manifest, 'rolled back');
  if (obstacle) throw new Failure('invalid', obstacle);
  const { template, cause } = pick(manifest, revisions, number);
  if (equal(template, dig(manifest, ...TEMPLATE))) return manifest;
  const target = withValue(manifest, TEMPLATE, template);
  return rollsBackAnnotations(manifest)
    ? withValue(target, ['metadata', 'annotations', CHANGE_CAUSE], cause)
    : target;
}
