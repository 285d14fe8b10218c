import { isUtf8 } from 'node:buffer';
import { encode } from 'js-base64';
import type { CommitChange, CommitPreview } from '#core/api/commit.ts';
import { Failure } from '#core/api/failure.ts';
import type { Fix } from '#core/commit/fix.ts';
import { isAtField, wantedOf } from '#core/commit/offer.ts';
import { combineEdits, type FileEdit } from '#core/commit/source-edit.ts';
import { pathId } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { JsonObject } from '#core/json/value.ts';
import { SHORTEST_COPY } from '#core/secrets/mask.ts';
import { repositoryKey, repositoryName } from '#core/source/url.ts';
import { listOf } from '#core/words.ts';
import { type Build, buildOf, type Checkout, checkoutOf } from '#server/operations/source/build.ts';
import { type Followed, placeFollowing } from './follow.ts';
import type { Subject } from './subject.ts';

/** The one edit that gives the chosen changes of all the objects. */
export interface Edit extends Pick<Followed, 'alsoChanges' | 'sharedBases' | 'warnings' | 'builds'> {
  proof: CommitPreview['proof'];
  unplaced: CommitPreview['unplaced'];
  /** Where the files are. Absent for a source with no repository. */
  checkout?: Checkout;
  /** By their paths once links are followed. */
  files: FileEdit[];
  values?: JsonObject;
  valuesAdvice?: string;
}

const OF_A_SECRET =
  "This is or holds a Secret's value, and Kadastre commits none. Change it where you keep your secrets.";
const NO_CHANGE = 'No change was found here that the source lacks.';

const chosenOf = ({ changes }: Subject): CommitChange[] => changes.filter(({ chosen }) => chosen);

const unplacedAs = (reason: string, changes: CommitChange[]): Edit['unplaced'] =>
  changes.map(({ ref, id, pointer }) => ({ ref, id, pointer, reason }));

export const secretValuesOf = (builds: Build[]): string[] =>
  builds.flatMap(({ source }) => source.recipe.secretValues ?? []);

const fixOf = (subject: Subject): Fix => ({
  object: subject.object,
  shape: subject.shape,
  changes: chosenOf(subject).flatMap((change) => wantedOf(change, subject) ?? []),
});

/** What was asked for and never reaches the search for an edit. */
function refusedOf(subject: Subject): Edit['unplaced'] {
  const { ref, fields = [] } = subject.target;
  const unchanged = fields.filter((field) => !subject.changes.some((change) => isAtField(change, field)));
  const secret = chosenOf(subject).filter((change) => !wantedOf(change, subject));
  return [
    ...unchanged.map((pointer) => ({ ref, pointer, reason: NO_CHANGE })),
    ...unplacedAs(OF_A_SECRET, secret),
  ];
}

/** Each reconciler's objects in turn, on the files as the earlier ones left them. */
async function placeAll(
  subjects: Subject[],
  shared?: boolean,
): Promise<{ placed: Followed[]; files: FileEdit[] }> {
  const placed: Followed[] = [];
  let files: FileEdit[] = [];
  for (const build of new Set(subjects.map((subject) => subject.build))) {
    const own = subjects.filter((subject) => subject.build === build);
    const fixes = own.map(fixOf).filter(({ changes }) => changes.length > 0);
    if (fixes.length === 0) continue;
    const next = await placeFollowing(build, fixes, {
      build: (source) => buildOf(source, 'newest'),
      shared,
      earlier: files,
    });
    placed.push(next);
    ({ files } = combineEdits({ files }, next));
  }
  return { placed, files };
}

/** A commit goes to one branch of one repository, and one release takes the values. */
function onlyCheckout(builds: Build[], files: FileEdit[], releases: number): Checkout | undefined {
  const all = builds.flatMap(({ checkouts }) => checkouts);
  const edited = files.map(({ repository }) => checkoutOf(all, repository));
  const places = new Map(
    edited.map((each) => [`${repositoryKey(each.named.url)} ${each.commit}`, each.named]),
  );
  if (places.size + releases <= 1)
    return edited[0] ?? (releases === 0 ? all.find(({ named }) => !named.chart) : undefined);
  const names = [...places.values()].map(
    ({ url, ref }) => `${repositoryName(url)}${ref ? ` at ${ref}` : ''}`,
  );
  if (releases > 0)
    names.push(releases > 1 ? `the values of ${releases} releases` : 'the values of a release');
  throw new Failure('invalid', `These changes belong in ${listOf(names)}. Commit them separately.`);
}

/** The values from a Secret, as through a variable, that the edit would write out. */
function leakedBy(files: FileEdit[], builds: Build[]): string[] {
  return secretValuesOf(builds)
    .filter((value) => value.length >= SHORTEST_COPY)
    .flatMap((value) => [value, encode(value)])
    .filter((value) =>
      files.some(({ before = '', after }) => after.includes(value) && !before.includes(value)),
    );
}

/** A commit replaces the file that a link leads to, and must leave its other bytes as they are. */
async function asCommitted(file: FileEdit, { repository, commit }: Checkout): Promise<FileEdit> {
  const bytes = await repository.filesAt(commit).read(file.path);
  if (bytes && !isUtf8(bytes))
    throw new Failure(
      'invalid',
      `The change belongs in ${file.path}, which is not UTF-8. Edit that file yourself.`,
    );
  return { ...file, path: await repository.realPath(commit, file.path) };
}

export async function findEdit(subjects: Subject[], shared?: boolean): Promise<Edit> {
  const { placed, files } = await placeAll(subjects, shared);
  const builds = [...subjects.map(({ build }) => build), ...placed.flatMap((each) => each.builds)];
  const values = placed.flatMap((each) => (each.values ? [each.values] : []));
  const checkout = onlyCheckout(builds, files, values.length);
  const unplaced = [
    ...subjects.flatMap(refusedOf),
    ...placed
      .flatMap((each) => each.unplaced)
      .map(({ object, path, pointer, reason }) => ({ ref: object, id: pathId(path), pointer, reason })),
  ];
  const none: Edit = {
    proof: 'none',
    files: [],
    alsoChanges: [],
    sharedBases: [],
    warnings: [],
    unplaced,
    builds,
    checkout,
  };

  const leaked = leakedBy(files, builds);
  if (leaked.length > 0) {
    const chosen = subjects.flatMap(chosenOf);
    const holders = chosen.filter(({ after = null }) =>
      leaked.some((value) => stringifyJson(after).includes(value)),
    );
    return {
      ...none,
      unplaced: [...unplaced, ...unplacedAs(OF_A_SECRET, holders.length > 0 ? holders : chosen)],
    };
  }
  return {
    ...none,
    proof:
      (['wider', 'exact'] as const).find((proof) => placed.some((each) => each.proof === proof)) ?? 'none',
    files: checkout ? await Promise.all(files.map((file) => asCommitted(file, checkout))) : [],
    values: values[0],
    valuesAdvice: placed.find((each) => each.values)?.builds[0]?.source.recipe.valuesAdvice,
    alsoChanges: [...new Set(placed.flatMap((each) => each.alsoChanges))],
    sharedBases: placed.flatMap((each) => each.sharedBases),
    warnings: placed.flatMap((each) => each.warnings),
  };
}
