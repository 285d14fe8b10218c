import { styleText } from 'node:util';
import type { Command } from 'commander';
import type { Owner } from '#core/api/common.ts';
import type { ObjectView } from '#core/api/object.ts';
import { blame } from '#core/blame/blame.ts';
import { type Legend, legendOf } from '#core/blame/legend.ts';
import { describeHeld, NO_OWNER, type Run, runsOf } from '#core/blame/runs.ts';
import { distinctOwners } from '#core/fields/entries.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { readObject } from '#server/operations/objects/read.ts';
import { harmless, printJson } from './output.ts';
import { outputOption, resolveTarget, targetCommand } from './target.ts';

const COLOURS = ['blue', 'cyan', 'yellow', 'magenta', 'green', 'red'] as const;

/** Colours text for the owner with this name, or dims it where there is none. */
type Paint = (name: string | undefined, text: string) => string;

const oneLine = (text: string): string => harmless(text).replaceAll(/[\t\n]/g, ' ');
const widest = (texts: string[]): number => texts.reduce((width, text) => Math.max(width, text.length), 0);

function painter({ owners }: Legend): Paint {
  const colours = new Map<string | undefined, (typeof COLOURS)[number] | undefined>(
    owners.map(({ name }, index) => [name, COLOURS[index % COLOURS.length]]),
  );
  return (name, text) => styleText(colours.get(name) ?? 'dim', text, { validateStream: false });
}

function annotatedLines(yaml: string, runs: Run[], paint: Paint): string[] {
  const lines = harmless(yaml).replace(/\n$/, '').split('\n');
  const width = widest(runs.map(({ label }) => oneLine(label)));
  const gutter = lines.map(() => ' '.repeat(width + 2));
  for (const { start, end, kind, label, names } of runs) {
    const bar = kind === 'owned' ? '│' : '┊';
    gutter.fill(paint(names[0], `${' '.repeat(width)} ${bar}`), start, end);
    gutter[start - 1] = paint(names[0], `${oneLine(label).padStart(width)} ${bar}`);
  }
  const digits = String(lines.length).length;
  return lines.map(
    (line, index) => `${gutter[index]} ${paint(undefined, String(index + 1).padStart(digits))}  ${line}`,
  );
}

function rawOwner({ manager, operation, subresource, time }: Owner): string {
  return `${manager} (${[operation, subresource, time].filter(Boolean).join(', ')})`;
}

/** A terminal has no hover, so the raw managers are listed here. */
function legendLines({ owners, unowned }: Legend, all: Owner[], paint: Paint): string[] {
  const width = widest([NO_OWNER, ...owners.map(({ name }) => oneLine(name))]);
  const row = (name: string, count: number): string =>
    `${oneLine(name).padEnd(width)} ${String(count || '').padStart(5)}`;
  const owned = owners.map(({ name, count }) => {
    const managers = all.filter((owner) => describeOwner(owner).name === name).map(rawOwner);
    return `${paint(name, row(name, count))}  ${oneLine(managers.join(', '))}`;
  });
  return unowned > 0 ? [...owned, paint(undefined, row(NO_OWNER, unowned))] : owned;
}

function sharedLines(runs: Run[]): string[] {
  return runs
    .filter(({ names }) => names.length > 1)
    .map(({ start, end, names }) => {
      const place = start === end ? `Line ${start} is` : `Lines ${start}-${end} are`;
      return oneLine(`${place} shared by ${new Intl.ListFormat('en').format(names)}.`);
    });
}

/** The editor's gutter as text, safe to write to a terminal. */
export function formatBlame(
  view: Pick<ObjectView, 'yaml' | 'fields' | 'heldElsewhere' | 'shape'>,
  { colour, now }: { colour: boolean; now: number },
): string {
  const marks = blame(view.yaml, view);
  const runs = runsOf(marks, now);
  const legend = legendOf(marks);
  const paint: Paint = colour ? painter(legend) : (_, text) => text;
  const owners = distinctOwners(view.fields.flatMap((field) => field.owners));
  return [
    annotatedLines(view.yaml, runs, paint),
    legendLines(legend, owners, paint),
    sharedLines(runs),
    (view.heldElsewhere ?? []).map((held) => oneLine(describeHeld(held))),
  ]
    .filter((section) => section.length > 0)
    .map((section) => `${section.join('\n')}\n`)
    .join('\n');
}

export function blameCommand(): Command {
  const command = targetCommand('blame')
    .description('show who owns each line of an object')
    .addOption(outputOption());
  return command.action(async () => {
    const { client, ref } = await resolveTarget(command);
    const view = await readObject(client, ref);
    if (command.opts<{ output?: 'json' }>().output) return printJson(view);
    const colour = process.stdout.isTTY && process.stdout.hasColors();
    // Not print(), which would escape the colours. formatBlame makes the cluster's text harmless.
    process.stdout.write(formatBlame(view, { colour, now: Date.now() }));
  });
}
