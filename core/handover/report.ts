import type { Owner } from '#core/api/common.ts';
import type { HandoverChange, HandoverFacts } from '#core/api/handover.ts';
import type { Problem } from '#core/api/health.ts';
import type { ProposalView } from '#core/api/pause.ts';
import type { ManualField, ManualFinding, PausedFinding } from '#core/api/survey.ts';
import type { Fight } from '#core/api/timeline.ts';
import { shortPath } from '#core/fields/path.ts';
import { FATE_TITLES, fateOf } from '#core/forecast/fate.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { isSecret } from '#core/secrets/mask.ts';
import { isOverdue, type OpenWork, openWork, whyOutlastsMerge } from '#core/survey/open.ts';
import { writerName } from '#core/timeline/shown/words.ts';
import { countOf, listOf } from '#core/words.ts';
import { isByHand, writerOf } from './changes.ts';
import { blindSpots } from './blind-spots.ts';
import { type Document, type Item, joined, type Line } from './document.ts';
import { clock, cut, fieldLine, firstOf, fullTime, named, quoted, valueSpan } from './words.ts';

export const USUAL_SHIFT = '12h';

// Pauses and fixes are never cut short, since one that is left out is forgotten.
const MOST_PROBLEMS = 10;
const MOST_BY_HAND = 30;
const MOST_AUTOMATIC = 10;
const MOST_FIELDS = 5;

/** Whoever made the pause is about to close their laptop. */
const WHO_ENDS_IT: Item = {
  head: [
    'A pause ends by itself only while its maker’s dashboard runs. Otherwise run ',
    { code: 'kadastre resume --expired' },
    '.',
  ],
};

const toolOf = (owner: Owner): string => cut(describeOwner(owner).name);
const fewFields = (lines: Line[]): Line[] =>
  firstOf(lines, MOST_FIELDS, (count) => [`and ${countOf(count, 'more field')}`]);

function problemItem({ object, label, message, since }: Problem, { namespace, to }: HandoverFacts): Item {
  return {
    head: joined(
      ' ',
      { strong: `${label}:` },
      named(object, namespace),
      since && `since ${clock(since, to)}`,
    ),
    details: [[cut(message)]],
  };
}

function fightItem(
  { object, path, flips, sides, since, withheld }: Fight,
  { namespace, to }: HandoverFacts,
): Item {
  const wishes = sides.map((side) =>
    joined(
      ' ',
      cut(writerName(side)),
      !withheld && (side.value === undefined ? 'removes it' : valueSpan(side.value)),
    ),
  );
  return {
    head: joined(' ', { strong: 'Fight:' }, named(object, namespace), `since ${clock(since, to)}`),
    details: [[{ code: shortPath(path) }, ` flipped ${flips} times: `, ...joined(', ', ...wishes)]],
  };
}

const proposalLine = ({ branch, url }: ProposalView): Line =>
  joined(' ', 'Proposed in', branch && { code: branch }, url && { url });

function endOf(pause: PausedFinding, to: string): string {
  const { state, resuming, until, untilLanded } = pause;
  if (resuming) return 'Resume unfinished';
  if (state === 'undone') return 'No longer in force';
  if (!until) return untilLanded ? 'Until its fix is merged' : 'No end set';
  if (isOverdue(pause, Date.parse(to))) return `Overdue since ${clock(until, to)}`;
  return `Until ${clock(until, to)}${untilLanded ? ' or its fix is merged' : ''}`;
}

function pauseItem(pause: PausedFinding, { namespace, to, fixes }: HandoverFacts): Item {
  const { ref, context, by, owner, since, reason, state, effect, protects } = pause;
  const who = by
    ? `by ${cut(by)}`
    : owner && state !== 'undone' && `${describeOwner(owner).person ? 'with' : 'by'} ${toolOf(owner)}`;
  const terms = joined(' ', 'paused', who, since && `at ${clock(since, to)}`);
  const others = firstOf(
    protects.map((each) => named(each, namespace)),
    MOST_FIELDS,
    (count) => [`${count} more`],
  );
  return {
    head: [{ strong: `${endOf(pause, to)}:` }, ' ', ...joined(', ', named(ref, namespace, context), terms)],
    details: [
      reason ? [quoted(reason)] : [],
      state === 'undone'
        ? []
        : joined(' ', effect, others.length > 0 && ['For ', ...joined(', ', ...others), '.']),
      joined(' ', whyOutlastsMerge(pause, fixes)),
    ].filter((line) => line.length > 0),
  };
}

function fixLine({ ref }: ManualFinding, field: ManualField): Line {
  const { path, before, value, deleted, fromSource } = field;
  const op = deleted ? 'remove' : fromSource?.sets === false ? 'add' : 'replace';
  const withheld = isSecret(ref) ? 'secret' : value === undefined && !deleted ? 'size' : undefined;
  return fieldLine({ path, op, before, after: value, withheld });
}

function fixItem({ fix, fate }: OpenWork, { namespace }: HandoverFacts): Item[] {
  if (!fix || !fate) return [];
  const { ref, managedBy, fields } = fix;
  const tools = new Set(fields.filter(({ deleted }) => !deleted).map(({ owner }) => toolOf(owner)));
  const proposed = fields.flatMap(({ proposal }) => proposal ?? []);
  const proposals = new Map(proposed.map((each) => [`${each.branch} ${each.url}`, each]));
  const left = fields.length - proposed.length;
  const worst = fields.find(({ forecast }) => fateOf(forecast) === fate);
  return [
    {
      head: [
        { strong: `${FATE_TITLES[fate]}:` },
        ' ',
        ...joined(
          ', ',
          named(ref, namespace),
          ['from ', ...named(managedBy, namespace)],
          tools.size > 0 && `changed with ${listOf([...tools])}`,
        ),
      ],
      details: [
        ...fewFields(fields.map((field) => fixLine(fix, field))),
        ...[...proposals.values()].map(proposalLine),
        ...(proposed.length > 0 && left > 0 ? [[`Not proposed: ${countOf(left, 'field')}.`]] : []),
        // A title says all that there is to say of a fix that a pause holds.
        ...(worst && fate !== 'holds'
          ? [
              joined(
                ': ',
                fields.length > 1 && ['Of ', { code: shortPath(worst.path) }],
                cut(worst.forecast.reason),
              ),
            ]
          : []),
      ],
    },
  ];
}

function verbOf({ event, origin, held }: HandoverChange): string {
  if (origin === 'reconciler') return 'ran';
  if (origin === 'git') return 'committed a change to';
  return held || event === 'note' ? 'wrote to' : event;
}

/** "admin changed Deployment checkout with Kadastre (2 times): “load”" */
function deedOf(change: HandoverChange, namespace: string | undefined): Line {
  const { object, user, reason, commit, revision, folded = 1 } = change;
  const writer = writerOf(change);
  const tool = writer && toolOf(writer);
  const who = user ? cut(user) : isByHand(change) ? 'Someone' : (tool ?? 'An unknown writer');
  const what = named(object, namespace);
  // A ReplicaSet never says who made it, so that is no sign of a stranger.
  const isUnsigned = change.origin === 'rollout' && !user && !tool;
  const deed = joined(
    ' ',
    isUnsigned
      ? joined(' ', what, change.event === 'created' ? 'was created' : 'was rolled out')
      : joined(' ', who, verbOf(change), what),
    tool && tool !== who && `with ${tool}`,
    folded > 1 && `(${folded} times)`,
    revision !== undefined && `(revision ${revision})`,
  );
  return joined(': ', deed, reason && reason !== commit?.subject && quoted(reason));
}

function changeItem(change: HandoverChange, { namespace, to }: HandoverFacts): Item {
  const { object, time, from = time, origin, note, commit, held } = change;
  const when = { strong: [...new Set([clock(from, to), clock(time, to)])].join('–') };
  const fields = fewFields(change.changes.map((field) => joined(' ', held && 'holds', fieldLine(field))));
  // The message of Kadastre's Event already says who did what, and why.
  if (origin === 'event' && note)
    return { head: [when, ' ', ...named(object, namespace), `, in Kadastre: ${cut(note)}`], details: fields };
  const source =
    commit &&
    joined(' ', 'Commit', { code: commit.id.slice(0, 7) }, commit.subject && quoted(commit.subject));
  return {
    head: joined(' ', when, deedOf(change, namespace)),
    details: [...(source ? [source] : []), ...(note ? [[cut(note)]] : []), ...fields],
  };
}

/** The latest are kept, and read oldest first. */
function latest(changes: HandoverChange[], most: number, facts: HandoverFacts): Item[] {
  const items = changes.toReversed().map((change) => changeItem(change, facts));
  return firstOf(items, most, (count) => ({ head: [`${count} earlier ones are left out.`] })).toReversed();
}

function summaryOf(facts: HandoverFacts, byHand: number): string {
  const { problems, fights, paused, fixes, changes, unread, to } = facts;
  const overdue = paused.filter((pause) => isOverdue(pause, Date.parse(to))).length;
  const others = changes.length - byHand;
  const counts = [
    problems.length > 0 && countOf(problems.length, 'problem'),
    fights.length > 0 && countOf(fights.length, 'fight'),
    paused.length > 0 && countOf(paused.length, 'pause') + (overdue > 0 ? ` (${overdue} overdue)` : ''),
    fixes.length > 0 && `${fixes.length} ${fixes.length > 1 ? 'fixes that are' : 'fix that is'} not in Git`,
    byHand > 0 && `${countOf(byHand, 'change')} by hand`,
    others > 0 && countOf(others, 'other change'),
  ].filter((count) => count !== false);
  const found = listOf(counts) || 'no problem, pause, open fix or change';
  return `${unread.length > 0 ? 'Found in what could be read' : 'Found'}: ${found}.`;
}

/** What needs a hand first, then what happened, then what the report cannot know. */
export function reportOf(facts: HandoverFacts): Document {
  const { context, namespace, from, to, problems, fights, paused, fixes, changes } = facts;
  const byHand = changes.filter(isByHand);
  const attention = [
    ...fights.map((fight) => fightItem(fight, facts)),
    ...problems.map((problem) => problemItem(problem, facts)),
  ];
  const work = openWork({ manual: fixes, paused: [] }, Date.parse(to));
  const endsItself = paused.some(({ until, untilLanded }) => until ?? untilLanded);
  const sections = [
    {
      title: 'Needs attention',
      items: firstOf(attention, MOST_PROBLEMS, (count) => ({ head: [`${count} more are left out.`] })),
    },
    {
      title: 'Still paused',
      items: [...paused.map((pause) => pauseItem(pause, facts)), ...(endsItself ? [WHO_ENDS_IT] : [])],
    },
    { title: 'Not yet in Git', items: work.flatMap((each) => fixItem(each, facts)) },
    { title: 'Changed by hand', items: latest(byHand, MOST_BY_HAND, facts) },
    {
      title: 'Other changes',
      items: latest(
        changes.filter((change) => !isByHand(change)),
        MOST_AUTOMATIC,
        facts,
      ),
    },
    { title: 'What this report may miss', items: blindSpots(facts).map((head) => ({ head })) },
  ];
  return {
    title: ['Handover: ', namespace ? { code: namespace } : 'all namespaces', ' on ', { code: context }],
    lead: [[`${fullTime(from)} to ${fullTime(to)}. All times are UTC.`], [summaryOf(facts, byHand.length)]],
    sections: sections.filter(({ items }) => items.length > 0),
  };
}
