import type { HandoverFacts } from '#core/api/handover.ts';
import type { Gap } from '#core/api/timeline.ts';
import { groupBy } from '#core/group-by.ts';
import { countOf, listOf } from '#core/words.ts';
import { joined, type Line } from './document.ts';
import { clock, cut, firstOf } from './words.ts';

const MOST_NAMES = 6;

/** The parts of a timeline's gaps that fall in the report's time, oldest first. */
export function gapsWithin(gaps: Gap[], from: string, to: string): Required<Gap>[] {
  return gaps
    .map((gap) => ({
      from: gap.from && Date.parse(gap.from) > Date.parse(from) ? gap.from : from,
      to: Date.parse(gap.to) < Date.parse(to) ? gap.to : to,
    }))
    .filter((gap) => Date.parse(gap.from) < Date.parse(gap.to))
    .toSorted((a, b) => Date.parse(a.from) - Date.parse(b.from));
}

const few = (lines: Line[]): Line =>
  joined(', ', ...firstOf(lines, MOST_NAMES, (count) => [`and ${count} more`]));
const names = (all: string[]): Line => few([...new Set(all)].map((name) => [{ code: cut(name) }]));

/** Namespaces with the same gaps share a line. */
function unrecorded({ gaps, from, to, namespace }: HandoverFacts): Line[] {
  function during(gap: Required<Gap>): string {
    const [start, end] = [clock(gap.from, to), clock(gap.to, to)];
    if (gap.from === from && gap.to === to) return 'at any time';
    return start === end ? `for a moment at ${start}` : `from ${start} to ${end}`;
  }
  const places = [...groupBy(gaps, (gap) => gap.namespace)].map(([name, own]) => ({
    name,
    when: listOf(firstOf(own.map(during), MOST_NAMES, (count) => `${count} more times`)),
  }));
  return [...groupBy(places, ({ when }) => when)].map(([when, alike]) => [
    ...(namespace ? ['The namespace'] : names(alike.map(({ name }) => name))),
    ` ${alike.length > 1 ? 'were' : 'was'} not recorded ${when}.`,
  ]);
}

/** What was not recorded or not read, so that a short report is not taken for a quiet night. */
export function blindSpots(facts: HandoverFacts): Line[] {
  const { namespace, gaps, changes, fixes, unread, warnings, secrets } = facts;
  const forbidden = unread.filter((each) => each.forbidden).map(({ what }) => what);
  const failed = unread.filter((each) => !each.forbidden);
  const uncompared = fixes.filter(({ fields }) => fields.some(({ fromSource }) => !fromSource)).length;
  const lines: (Line | false)[] = [
    ...firstOf(unrecorded(facts), MOST_NAMES, () => ['More namespaces have gaps.']),
    gaps.length > 0 && [
      'For that time, unless an object was recorded on its own, there is only what the cluster remembers. Deletions, overwritten changes, kubectl scale and most earlier values are missing.',
    ],
    changes.some((change) => change.held && change.changes.length > 0) && [
      '“Holds” lists the fields that a tool has set, as they are now. Its latest write need not have changed them all.',
    ],
    uncompared > 0 && [
      `The source of ${countOf(uncompared, 'changed object')} was not read, so it may have the fix already. The object’s page says why.`,
    ],
    !namespace && ['Of objects that are in no namespace, only the latest writes by hand are listed.'],
    !secrets && ['Secrets were not scanned.'],
    forbidden.length > 0 && ['No right to read ', ...names(forbidden), '.'],
    ...firstOf(
      failed.map(({ what, message }): Line => ['Could not read ', { code: cut(what) }, `: ${cut(message)}`]),
      MOST_NAMES,
      (count) => [`${count} more could not be read.`],
    ),
    ...warnings.map((warning) => [cut(warning)]),
  ];
  return lines.filter((line) => line !== false);
}
