import pMap from 'p-map';
import type { CommitChange, CommitPreview, CommitRequest, DeliveryRequest } from '#core/api/commit.ts';
import { suggestBranch, suggestMessage } from '#core/commit/message.ts';
import { shownDiff, withoutPositions } from '#core/commit/shown-diff.ts';
import { shownFile } from '#core/drift/shown-file.ts';
import { secretHider } from '#core/drift/shown.ts';
import { equal, objectAt } from '#core/json/value.ts';
import { refOf } from '#core/object/identity.ts';
import { isSecret, maskSecret, SHORTEST_COPY } from '#core/secrets/mask.ts';
import { withoutCredentials } from '#core/source/url.ts';
import { countOf } from '#core/words.ts';
import type { ClusterClient } from '#server/cluster/client.ts';
import { digestOf } from '#server/operations/digest.ts';
import { assertDistinct } from '#server/operations/distinct.ts';
import type { Checkout } from '#server/operations/source/build.ts';
import { type Edit, findEdit, secretValuesOf } from './edit.ts';
import { type Subject, subjectReader } from './subject.ts';

/** A preview, with what a delivery needs and no reply may hold. */
export interface Plan {
  preview: CommitPreview;
  subjects: Subject[];
  edit: Edit;
}

const READS_AT_ONCE = 4;

/** The files and values, without what they hold of a Secret. */
function shownEdit(
  { files, values, builds }: Edit,
  subjects: Subject[],
): Pick<CommitPreview, 'files' | 'values' | 'warnings'> {
  const secretValues = secretValuesOf(builds);
  const secrets = builds.flatMap(({ objects }) => objects.filter(isSecret));
  const hide = (text: string): string => shownFile(text, { object: {}, secrets, values: secretValues });
  const diffs = files.map((file) => ({ path: file.path, ...shownDiff(file, hide) }));
  const items = subjects.map(({ object }) => maskSecret(object));
  // The search lets no short value through that its object lacks, and hiding those would spoil a list such as `env`.
  const long = secretValues.filter((value) => value.length >= SHORTEST_COPY);
  const shownValues = values && objectAt(secretHider({ items }, long)(values));
  return {
    files: diffs.map(({ path, diff }) => ({ path, diff })),
    values: shownValues,
    warnings: [
      ...diffs
        .filter(({ applicable }) => !applicable)
        .map(
          ({ path }) =>
            `The diff of ${path} hides a Secret's value, so git cannot apply it. A commit keeps that value.`,
        ),
      ...(equal(values, shownValues)
        ? []
        : ['Some of these values are secret, and hidden. Keep those as you have them.']),
    ],
  };
}

async function cannotPush({ readOnly }: ClusterClient, checkout?: Checkout): Promise<string | undefined> {
  if (!checkout) return undefined;
  if (readOnly) return `${readOnly}, so it pushes nothing.`;
  return (await checkout.repository.outlet()).remote ? undefined : 'Your clone has no remote to push to.';
}

/** Even a value that the live object shows goes into no message, if it came from a Secret. */
function messageFor(chosen: CommitChange[], subjects: Subject[], { builds }: Edit): string {
  const hide = secretHider({}, secretValuesOf(builds));
  const shown = chosen.map((change) =>
    change.after === undefined ? change : { ...change, after: hide(change.after) },
  );
  return suggestMessage(shown, [...new Set(subjects.flatMap(({ pause }) => pause?.reason ?? []))]);
}

export async function planCommit(client: ClusterClient, { objects, shared }: CommitRequest): Promise<Plan> {
  const subjects = await pMap(objects, subjectReader(client), { concurrency: READS_AT_ONCE });
  assertDistinct(subjects.map(({ object }) => refOf(object)));
  const edit = await findEdit(subjects, shared);
  const { proof, alsoChanges, unplaced, sharedBases, checkout, builds } = edit;
  const { files, values, warnings } = shownEdit(edit, subjects);
  const changes = subjects.flatMap((subject) => subject.changes);
  const chosen = changes.filter((change) => change.chosen);
  const repository = checkout && withoutCredentials(checkout.named.url);
  const branch = await checkout?.repository.branchOf(checkout.named.ref);
  if (checkout && !branch) {
    const pin = checkout.named.ref ?? checkout.commit;
    warnings.push(
      `The reconciler follows no branch, so the commit starts from ${pin}. A merge alone will not deploy it.`,
    );
  }

  const editId = digestOf([branch, files.map(({ diff }) => withoutPositions(diff)), values]);
  // What is left out counts too, since the resume may be told to remove it.
  const listed = changes
    .filter((each) => each.chosen || each.manual)
    .map(({ ref, id, after }) => [ref, id, after]);
  const preview: CommitPreview = {
    proof,
    files,
    values,
    valuesAdvice: values && edit.valuesAdvice,
    alsoChanges,
    unplaced,
    changes,
    sharedOffer:
      shared || sharedBases.length === 0
        ? undefined
        : [...new Set(sharedBases.flatMap(({ usedBy }) => usedBy))],
    repository,
    base: checkout && branch ? { branch, commit: checkout.commit } : undefined,
    suggested: { branch: suggestBranch(chosen, editId), message: messageFor(chosen, subjects, edit) },
    cannotPush: await cannotPush(client, checkout),
    paused: subjects.some(({ pause }) => pause),
    warnings: [
      ...new Set([
        ...subjects.flatMap((subject) => subject.warnings),
        ...builds.flatMap(({ source }) => source.recipe.warnings ?? []),
        ...edit.warnings,
        ...warnings,
      ]),
    ],
    fingerprint: digestOf([repository, editId, alsoChanges, listed]),
  };
  return { preview, subjects, edit };
}

export async function previewCommit(client: ClusterClient, request: CommitRequest): Promise<CommitPreview> {
  return (await planCommit(client, request)).preview;
}

/** Why an edit may not be committed as it is. */
export function obstacleTo(
  { unplaced, proof }: CommitPreview,
  { shared, wider }: DeliveryRequest,
): string | undefined {
  if (unplaced.length > 0)
    return `No place in the source was found for ${countOf(unplaced.length, 'field')}.`;
  return proof === 'wider' && !shared && !wider ? 'The edit changes more than the chosen fields.' : undefined;
}
