import type { Command } from 'commander';
import type { FieldChange, Gap, Timeline, TimelineEntry } from '#core/api/timeline.ts';
import { describePath, shortPath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { shortRevision } from '#core/source/url.ts';
import { listOf } from '#core/words.ts';
import { readTimeline } from '#server/operations/timeline/read.ts';
import { recorderOf } from '#server/operations/timeline/recorder.ts';
import { oneLine, print, printJson, report, reportUnread } from './output.ts';
import { cloneOption, outputOption, resolveTarget, targetCommand } from './target.ts';

const LONGEST_VALUE = 80;

const toSecond = (time: string): string => new Date(time).toISOString().replace(/\.\d+/, '');

function valueText(value: Json | undefined): string {
  if (value === undefined) return '(none)';
  const text = typeof value === 'string' && /^\S+$/.test(value) ? value : stringifyJson(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function changeLine({ path, op, before, through = [], after, withheld }: FieldChange): string {
  const done = { add: 'added', remove: 'removed', replace: 'changed', reorder: 'reordered' }[op];
  const values = withheld
    ? `${done} (${withheld === 'secret' ? 'secret' : 'too large to keep'})`
    : [before, ...through, after].map(valueText).join(' → ');
  return `${shortPath(path)}: ${values}`;
}

function writerOf({ manager, writer, origin, event }: TimelineEntry): string | undefined {
  if (manager !== undefined) return describeOwner(writer ?? { manager, operation: 'Update' }).name;
  if (origin === 'git') return 'Git';
  return origin === 'event' && event === 'note' ? 'Event' : 'writer unknown';
}

function entryLines(entry: TimelineEntry): string[] {
  const { time, from, event, user, reason, revision, origin, commit, note, changes } = entry;
  const facts = [
    writerOf(entry),
    event !== 'changed' && event !== 'note' && event,
    revision !== undefined && origin !== 'release' && `revision ${revision}`,
    commit && [shortRevision(commit.id), commit.subject].filter(Boolean).join(' '),
    user,
    reason && `"${reason}"`,
    from && `since ${toSecond(from)}`,
  ];
  const details = [...(note ? [note] : []), ...changes.map(changeLine)];
  return [
    `${toSecond(time)}  ${oneLine(facts.filter(Boolean).join(' · '))}`,
    ...details.map((line) => `    ${oneLine(line)}`),
  ];
}

const gapLine = ({ from, to }: Gap): string =>
  `-- Not recorded ${from ? `from ${toSecond(from)} to` : 'before'} ${toSecond(to)}. Changes may be missing.`;

/** Newest first, with each gap above the entries that fall in it. */
function formatTimeline({ entries, gaps, fights }: Timeline): string {
  const blocks = [
    ...entries.map((entry) => ({ at: Date.parse(entry.time), lines: entryLines(entry) })),
    ...gaps.map((gap) => ({ at: Date.parse(gap.to), lines: [gapLine(gap)] })),
  ];
  return [
    ...fights.map(({ path, flips, managers }) =>
      oneLine(`Fight: ${describePath(path)} flipped ${flips} times between ${listOf(managers)}.`),
    ),
    ...blocks.toSorted((a, b) => b.at - a.at).flatMap(({ lines }) => lines),
    ...(entries.length === 0 ? ['No change is known.'] : []),
  ].join('\n');
}

export function timelineCommand(): Command {
  const command = targetCommand('timeline')
    .description('list who changed which field of an object, and what it was before')
    .addOption(cloneOption())
    .addOption(outputOption());
  return command.action(async () => {
    const { client, ref } = await resolveTarget(command);
    const timeline = await readTimeline(client, ref, { waitForGit: true }).finally(() =>
      recorderOf(client).stop(),
    );
    if (command.opts<{ output?: 'json' }>().output) printJson({ ...timeline, recording: false });
    else print(formatTimeline(timeline));
    reportUnread(timeline.unread);
    for (const warning of timeline.warnings) report(`warning: ${warning}`);
  });
}
