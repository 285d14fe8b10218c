import type { ManualFinding, PausedFinding } from '#core/api/survey.ts';
import { fateOf } from '#core/forecast/fate.ts';
import { describePath } from '#core/fields/path.ts';
import { stringifyJson } from '#core/json/text.ts';
import type { Json } from '#core/json/value.ts';
import { formatAge } from '#core/list/age.ts';
import { describeOwner } from '#core/managers/describe.ts';
import { describeRef, nameOf } from '#core/object/identity.ts';
import type { Survey } from '#core/survey/result.ts';
import { ageOf, table } from './output.ts';

type Row = (string | undefined)[];

const PAUSED_HEAD = ['OBJECT', 'SWITCH', 'BY', 'AGE', 'ENDS', 'REASON'];
const MANUAL_HEAD = ['OBJECT', 'FIELD', 'BY', 'AGE', 'MANAGED BY', 'FORECAST', 'VALUE'];
const WIDEST_VALUE = 80;

function endOf(
  { state, resuming, until, untilLanded, overdue }: PausedFinding,
  now: number,
): string | undefined {
  if (resuming) return 'resume unfinished';
  if (state === 'undone') return 'undone';
  if (untilLanded && !until) return 'once its fix has landed';
  return overdue ? `overdue by ${ageOf(until, now)}` : until && `in ${formatAge(Date.parse(until) - now)}`;
}

function pausedRow(pause: PausedFinding, now: number): Row {
  const by = pause.by ?? (pause.owner && describeOwner(pause.owner).name);
  return [describeRef(pause.ref), pause.switch, by, ageOf(pause.since, now), endOf(pause, now), pause.reason];
}

function valueCell(value: Json | undefined): string {
  if (value === undefined) return '(too long to show)';
  const text = typeof value === 'string' && value ? value : stringifyJson(value);
  return text.length > WIDEST_VALUE ? `${text.slice(0, WIDEST_VALUE)}…` : text;
}

const manualRows = ({ ref, managedBy, fields }: ManualFinding, now: number): Row[] =>
  fields.map(({ path, value, before, owner, during, forecast, shared, deleted, stage }) => [
    describeRef(ref),
    describePath(path),
    (deleted ? 'unknown' : describeOwner(owner).name) + (during ? ` (paused by ${during.by})` : ''),
    ageOf(owner.time, now),
    nameOf(managedBy),
    (shared
      ? 'shared'
      : fateOf(forecast).replace('holds', 'holds until resume').replace('in-git', 'in Git')) +
      (stage === 'proposed' ? ' (proposed)' : ''),
    before === undefined
      ? valueCell(value)
      : `${valueCell(before)} → ${deleted ? '(deleted)' : valueCell(value)}`,
  ]);

const section = (title: string, head: Row, rows: Row[]): string =>
  rows.length === 0 ? `${title}: none found` : `${title}\n${table([head, ...rows])}`;

export function formatSurvey({ paused, manual }: Survey, now: number): string {
  const pauses = paused.map((pause) => pausedRow(pause, now));
  const changes = manual.flatMap((finding) => manualRows(finding, now));
  return `${section('Paused', PAUSED_HEAD, pauses)}\n\n${section('Manual changes', MANUAL_HEAD, changes)}`;
}
