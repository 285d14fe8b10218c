import type { Command } from 'commander';
import type { Drift, ObjectSource, SourceField, SourcePlace } from '#core/api/source.ts';
import { WHY_HIDDEN } from '#core/drift/shown.ts';
import { describePath } from '#core/fields/path.ts';
import { fromPointer } from '#core/json/pointer.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { nameOf } from '#core/object/identity.ts';
import { readSource } from '#server/operations/objects/source.ts';
import { print, printJson, report } from './output.ts';
import { cloneOption, outputOption, resolveTarget, targetCommand } from './target.ts';

const shortId = (revision: string): string => revision.replace(/^([\da-f]{7})[\da-f]{33,}$/, '$1');

/** A file's name or a commit's author may hold a line break, which would forge a row. */
function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => cell.replaceAll(/[\t\n]/g, ' ')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function describePlace({ repository, file, line, valuesKey, reconciler }: SourcePlace): string {
  return [
    repository,
    file && `${file}:${line}`,
    reconciler && `${nameOf(reconciler.ref)} ${reconciler.pointer}`,
    valuesKey && `values: ${valuesKey}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function fieldRow(field: SourceField, { commits }: ObjectSource): string[] {
  const { pointer, path, commit } = field;
  const inside = fromPointer(pointer).slice(path.length);
  const last = commit === undefined ? undefined : commits[commit];
  return [
    describePath(path) + inside.map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`)).join(''),
    describePlace(field) || '-',
    commit && last ? `${shortId(commit)} ${last.time.slice(0, 10)} ${last.author}` : '',
  ];
}

const shown = (value: Json | undefined): string => (value === undefined ? '(not set)' : stringifyJson(value));

function driftLines({ path, live, source, reordered, hidden, setBy }: Drift): string[] {
  return [
    `  ${describePath(path)}${reordered ? ' (order)' : ''}`,
    `    live:    ${shown(live)}`,
    `    source:  ${shown(source)}`,
    ...(hidden ? [`             ${WHY_HIDDEN}`] : []),
    ...(setBy ? [`    set by:  ${describePlace(setBy)}`] : []),
  ];
}

function verdict({ drift, estimated }: ObjectSource): string {
  if (drift.length > 0)
    return `${drift.length === 1 ? '1 field differs' : `${drift.length} fields differ`} from the source:`;
  return estimated
    ? 'No difference was found in the fields that were compared.'
    : 'Nothing differs from the source.';
}

/** The differences come last, where a terminal leaves them in view. */
function formatSource(result: ObjectSource): string {
  const { tool, repository, revision, path } = result.source;
  const heading = [tool, repository, path, revision && `at revision ${shortId(revision)}`];
  const rows = result.fields.map((field) => fieldRow(field, result));
  const sections = result.absent
    ? [['The source does not have this object.']]
    : [
        table([['FIELD', 'SET BY', 'COMMIT'], ...rows]),
        [verdict(result), ...result.drift.flatMap(driftLines)],
      ];
  return [[`Source: ${heading.filter(Boolean).join(', ')}`], ...sections]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function sourceCommand(): Command {
  const command = targetCommand('source')
    .description('show where each field comes from, and what differs from the source')
    .addOption(cloneOption())
    .addOption(outputOption());
  return command.action(async () => {
    const { client, ref } = await resolveTarget(command);
    const result = await readSource(client, ref);
    if (command.opts<{ output?: 'json' }>().output) printJson(result);
    else print(formatSource(result));
    for (const warning of result.warnings) report(`warning: ${warning}`);
  });
}
