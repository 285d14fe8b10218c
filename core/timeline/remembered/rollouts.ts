import { revisionsOf, templateDifferences } from '#core/actions/revisions.ts';
import type { Revision } from '#core/api/actions.ts';
import type { Shape } from '#core/api/schema.ts';
import type { TimelineEntry } from '#core/api/timeline.ts';
import { entriesOf } from '#core/fields/entries.ts';
import type { JsonObject } from '#core/json/value.ts';
import { refOf, uidOf } from '#core/object/identity.ts';
import { changesFrom } from './changes.ts';

/** One time that a template was rolled out. A template that comes back keeps its record, under a new number. */
interface Rollout {
  number: number;
  revision: Revision;
  /** When its record was made, if that was for this rollout. */
  exactly?: string;
}

function rolloutsOf(revisions: Revision[]): Rollout[] {
  const rollouts = revisions
    .flatMap((revision) =>
      [...(revision.formerly ?? []), revision.revision].map((number, index) => ({
        number,
        revision,
        exactly: index === 0 ? revision.time : undefined,
      })),
    )
    .toSorted((a, b) => a.number - b.number);
  // A ControllerRevision does not list its former numbers, but it is older than the revisions before it.
  let latest = '';
  return rollouts.map((rollout) => {
    if (!rollout.exactly || rollout.exactly < latest) return { ...rollout, exactly: undefined };
    latest = rollout.exactly;
    return rollout;
  });
}

/** Renumbering a record is a write to it, so it happened no later than the last one. */
const lastWritten = (record: JsonObject | undefined): string | undefined =>
  entriesOf(record ?? {})
    .flatMap(({ subresource, time }) => (subresource ? [] : (time ?? [])))
    .toSorted()
    .at(-1);

function noteOn(rollout: Rollout, previous: Rollout | undefined): string | undefined {
  const { number, revision, exactly } = rollout;
  const first = revision.formerly?.[0];
  const notes = [
    !exactly && `Back to the template of ${first ? `revision ${first}` : 'an earlier revision'}.`,
    !previous && number > 1 && 'The cluster no longer keeps the revision before it.',
    previous &&
      previous.number !== number - 1 &&
      `Compared with revision ${previous.number}. The cluster no longer keeps those between.`,
  ];
  return notes.filter(Boolean).join(' ') || undefined;
}

/** What a workload's ReplicaSets or ControllerRevisions tell of its template, newest first. */
export function rolloutEntries(workload: JsonObject, records: JsonObject[], shape: Shape): TimelineEntry[] {
  const rollouts = rolloutsOf(revisionsOf(workload, records, shape));
  const uid = uidOf(workload);

  function timeOf({ exactly, revision }: Rollout, index: number): Pick<TimelineEntry, 'time' | 'from'> {
    if (exactly) return { time: exactly };
    const from = rollouts.slice(0, index).findLast((each) => each.exactly)?.exactly ?? revision.time ?? '';
    const next = rollouts.slice(index).find((each) => each.exactly)?.exactly;
    const written = lastWritten(records.find((record) => refOf(record).name === revision.ref.name));
    const [time = from] = [next, written].flatMap((each) => (each && each >= from ? each : [])).toSorted();
    return time === from ? { time } : { from, time };
  }

  return rollouts
    .map((rollout, index): TimelineEntry => {
      const { number, revision } = rollout;
      const previous = rollouts[index - 1];
      const isLatestUse = number === revision.revision;
      return {
        id: `rollout/${uid}/${number}`,
        object: refOf(workload),
        uid,
        ...timeOf(rollout, index),
        event: previous ? 'changed' : number === 1 ? 'created' : 'note',
        origin: 'rollout',
        manager: isLatestUse ? revision.manager : undefined,
        revision: number,
        rollback: revision.current ? undefined : revision.revision,
        // The controller copies the annotation to each new revision, until someone changes it.
        reason: isLatestUse && revision.cause !== previous?.revision.cause ? revision.cause : undefined,
        note: noteOn(rollout, previous),
        changes: previous
          ? changesFrom(templateDifferences(previous.revision.template, revision.template, shape))
          : [],
      };
    })
    .toReversed();
}
