import type { ObjectRef } from '#core/api/common.ts';
import { type ObjectField, webLink } from '#core/api/pause-request.ts';
import type { ProposalView } from '#core/api/pause.ts';
import { type FieldPath, isWithin, pathId } from '#core/fields/path.ts';
import { describeRef } from '#core/object/identity.ts';
import { type Dependent, isDue, type RecordedProposal, type SwitchRecord } from './record.ts';

// What a pause's record says of the fixes that are on their way to Git.

const MOST_PROPOSALS = 5;

/** What a request sets on a dependent. `untilLanded: null` takes that off. */
export interface Awaiting {
  untilLanded?: Dependent['untilLanded'] | null;
  proposal?: RecordedProposal;
}

const idOf = ({ ref, path }: ObjectField): string => `${describeRef(ref)} ${pathId(path)}`;

/** The latest proposal has the last word on its branch, and on each field that it names. */
function withProposal(earlier: RecordedProposal[], latest: RecordedProposal): RecordedProposal[] {
  const same = earlier.find(({ branch }) => branch === latest.branch);
  const named = new Set([...(latest.fields ?? []), ...(latest.discard ?? [])].map(idOf));
  const isLeft = (field: ObjectField): boolean => !named.has(idOf(field));
  const others = earlier
    .filter((each) => each !== same)
    .map((each) =>
      Object.assign({}, each, { fields: each.fields?.filter(isLeft), discard: each.discard?.filter(isLeft) }),
    );
  return [...others, { ...latest, url: latest.url ?? same?.url }].slice(-MOST_PROPOSALS);
}

export const withAwaiting = (dependent: Dependent, { untilLanded, proposal }: Awaiting = {}): Dependent => ({
  ...dependent,
  untilLanded: untilLanded === null ? undefined : (untilLanded ?? dependent.untilLanded),
  proposals: proposal ? withProposal(dependent.proposals ?? [], proposal) : dependent.proposals,
});

export const proposalsOf = (dependents: Dependent[]): RecordedProposal[] =>
  dependents.flatMap(({ proposals = [] }) => proposals);

export const waitsToLand = (entry: SwitchRecord): boolean => entry.for.some((each) => each.untilLanded);

/** Those that keep a pause on whatever lands. */
export const stillNeeding = (entry: SwitchRecord, now: number): Dependent[] =>
  entry.for.filter((each) => !each.untilLanded && !isDue(each, now));

/** Whoever may write to the object may have written the record, so only a link to a web page is passed on. */
export const viewOfProposal = ({ branch, url }: RecordedProposal): ProposalView => ({
  branch,
  url: webLink.safeParse(url).data,
});

export function proposalViews({ for: dependents }: SwitchRecord): ProposalView[] | undefined {
  const views = proposalsOf(dependents)
    .map(viewOfProposal)
    .filter(({ branch, url }) => branch ?? url);
  const distinct = new Map(views.map((view) => [`${view.branch} ${view.url}`, view]));
  return distinct.size > 0 ? [...distinct.values()] : undefined;
}

export const fieldsOn = <Field extends ObjectField>(fields: Field[] = [], ref: ObjectRef): Field[] =>
  fields.filter((field) => describeRef(field.ref) === describeRef(ref));

/** A proposal may name an item whose fields are changes one by one, or the reverse. */
export const proposes = ({ fields }: RecordedProposal, ref: ObjectRef, path: FieldPath): boolean =>
  fieldsOn(fields, ref).some((field) => isWithin(path, field.path) || isWithin(field.path, path));
